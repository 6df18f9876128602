"""Reads a corpus of recorded sentences, with each speaker's age."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foyer.audio.files import read_sound
from foyer.core.samples import RATE_HZ, Samples

YOUNGEST_ADULT = 18
HELD_OUT_EVERY = 5  # speakers, whom no recogniser learns from


@dataclass(frozen=True)
class Recorded:
    path: Path
    speaker: str
    age: int
    text: str
    held_out: bool


def read_index(corpus: Path) -> list[Recorded]:
    with (corpus / "index.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    held_out = set(sorted({row["speaker"] for row in rows})[::HELD_OUT_EVERY])
    return [
        Recorded(corpus / row["file"], row["speaker"], int(row["age"]), row["text"], row["speaker"] in held_out)
        for row in rows
    ]


def trimmed(path: Path) -> Samples:
    """With about the margins that the kiosk leaves."""
    sound = read_sound(path)
    loud = np.flatnonzero(np.abs(sound) > 0.08 * np.abs(sound).max())
    return sound[max(0, loud[0] - RATE_HZ // 4) : loud[-1] + RATE_HZ // 8]
