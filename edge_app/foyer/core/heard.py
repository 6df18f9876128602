"""What hearing hands to understanding."""

from dataclasses import dataclass, field
from typing import Literal

from foyer.core.samples import Samples

AgeGroup = Literal["adult", "child"]
Effort = Literal["full", "reduced"]  # reduced is what a Raspberry Pi 4 has time for


@dataclass(frozen=True)
class Hypothesis:
    text: str
    score: float = 0.0  # the natural log of its probability, given that one of its list is right


@dataclass(frozen=True)
class Expected:
    """The language in which a visitor will probably speak."""

    language: str
    lead_nats: float  # how much likelier another must be; infinite once they have chosen


@dataclass(frozen=True)
class Heard:
    """The end of one spell of listening."""

    kind: Literal["speech", "noise", "silence"]
    hypotheses: tuple[Hypothesis, ...] = ()  # best first; empty unless `kind` is speech
    confidence: float = 0.0  # the probability that the best has the words that were said, or ones that mean the same
    speaker: AgeGroup = "adult"
    sound: Samples | None = field(default=None, compare=False, repr=False)
    timings_ms: dict[str, float] = field(default_factory=dict, compare=False)
    ended_s: float = field(default=0.0, compare=False)  # how much sound had been heard when the turn ended
    language: str = ""  # one of the venue's `languages`, where it has several
