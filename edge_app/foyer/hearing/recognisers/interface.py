"""What hearing asks of an engine. Each is a `Recogniser`, and may also be a `Captioner` or an `AgeDetector`."""

from dataclasses import dataclass
from threading import Event
from typing import ClassVar, Literal, Protocol, runtime_checkable

from foyer.core.heard import AgeGroup, Hypothesis
from foyer.core.samples import Samples

Effort = Literal["full", "reduced"]  # reduced trades a little accuracy for time, on a board that falls behind


@dataclass(frozen=True)
class Transcript:
    hypotheses: tuple[Hypothesis, ...]  # best first; none if it was not speech
    confidence: float = 0.0  # as in `Heard`; see calibration.py
    # How often the venue's questions go on from these words. An engine that cannot tell leaves the visitor more time.
    goes_on: float = 1.0


class Recogniser(Protocol):
    """Made from the folder that its `RecogniserBuilder` filled."""

    FORMAT: ClassVar[int]

    def transcribe(self, sound: Samples, effort: Effort, cancelled: Event) -> Transcript:
        """Reads a whole question. It may give up once `cancelled` is set."""
        ...


@runtime_checkable
class Captioner(Protocol):
    """Follows words as they are spoken, perhaps while another thread is in `transcribe`."""

    def begin_caption(self) -> None: ...

    def caption(self, sound: Samples) -> str:
        """Takes the next stretch of sound, and returns all the words so far."""
        ...


@runtime_checkable
class AgeDetector(Protocol):
    def age_group(self, sound: Samples) -> AgeGroup:
        """Is asked straight after `transcribe`, about the same array, so it may use what that worked out."""
        ...
