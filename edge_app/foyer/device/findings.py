"""What `foyer doctor` concludes from what it measured."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from foyer.audio.capture import CLIPPED, decibels
from foyer.core.events import Fault
from foyer.core.samples import Samples

LOUD_HALL_DB = -30.0
FAINT_DB = -45.0  # of a question's peak
CLIPPED_SHARE = 0.002  # of a question's samples
MIN_MARGIN_DB = 10.0  # of a question over the hall


@dataclass(frozen=True)
class Finding:
    part: str
    status: Literal["ok", "failed", "skipped"]
    detail: str
    remedy: str = ""

    def __str__(self) -> str:
        return f"{self.part}: {Fault(self.part, self.detail, self.remedy).in_full}"


def failures(faults: Iterable[Fault]) -> list[Finding]:
    return [Finding(fault.part, "failed", fault.cause, fault.remedy) for fault in faults]


def not_measured(part: str, why: str) -> Finding:
    return Finding(part, "skipped", f"not measured: {why}")


def verdict(findings: Sequence[Finding]) -> str:
    made = [finding.status for finding in findings if finding.status != "skipped"]
    unmade = ", ".join(finding.part for finding in findings if finding.status == "skipped")
    result = (
        f"{made.count('failed')} of {len(made)} checks failed." if "failed" in made else f"{len(made)} checks passed."
    )
    return f"{result} Not measured: {unmade}." if unmade else result


def level_db(sound: Samples) -> float:
    """The RMS level, without any steady offset."""
    return decibels(float(sound.std()) if len(sound) else 0.0)


def judge_hall(hall: Samples) -> Finding:
    detail = f"{level_db(hall):.0f} dB of full scale"
    if level_db(hall) > LOUD_HALL_DB:
        remedy = "Move the microphone away from fans, doors and music, or lower its gain"
        return Finding("hall noise", "failed", f"it is loud, at {detail}", remedy)
    return Finding("hall noise", "ok", detail)


def judge_level(question: Samples, hall: Samples) -> Finding:
    peak_db, margin_db = decibels(float(np.abs(question).max())), level_db(question) - level_db(hall)
    detail = f"the test sound peaks at {peak_db:.0f} dB of full scale, {margin_db:.0f} dB over the hall"
    if np.mean(np.abs(question) > CLIPPED) > CLIPPED_SHARE:
        return Finding("level", "failed", "the test sound clips", "Lower the microphone's gain")
    if peak_db < FAINT_DB:
        return Finding("level", "failed", f"it is faint: {detail}", "Raise the microphone's gain")
    if margin_db < MIN_MARGIN_DB:
        return Finding("level", "failed", detail, "Raise the volume, or move the microphone away from the noise")
    return Finding("level", "ok", detail)
