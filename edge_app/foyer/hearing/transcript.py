"""What either recogniser makes of one stretch of sound."""

from dataclasses import dataclass
from threading import Event
from typing import Protocol

from foyer.core.heard import AgeGroup, Hypothesis
from foyer.core.samples import Samples


@dataclass(frozen=True)
class Transcript:
    hypotheses: tuple[Hypothesis, ...]  # best first; none if it was not speech
    confidence: float = 0.0
    goes_on: float = 0.0  # how often the venue's own questions go on from these words
    speaker: AgeGroup = "adult"


class Recogniser(Protocol):
    def transcribe(self, sound: Samples, cancelled: Event, hurried: bool) -> Transcript:
        """It may give up once `cancelled` is set. When `hurried`, it trades a little accuracy for time."""
        ...
