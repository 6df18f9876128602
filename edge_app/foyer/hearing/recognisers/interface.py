"""What hearing asks of an engine. Each is a `Recogniser`, and may also be a `Reconsiderer` or a `Captioner`."""

from dataclasses import dataclass, field
from typing import ClassVar, Protocol, runtime_checkable

from foyer.core.heard import Hypothesis
from foyer.core.inference import Cancellation
from foyer.core.samples import Samples


@dataclass(frozen=True)
class Transcript:
    hypotheses: tuple[Hypothesis, ...]  # best first; none if it was not speech
    confidence: float = 0.0  # as in `Heard`; see calibration.py
    # How often the venue's questions go on from these words. An engine that cannot tell leaves the visitor more time.
    goes_on: float = 1.0
    child: float = 0.0  # the probability that the voice is a young child's
    language: str = ""  # its tag, where the venue has several
    language_is_sure: bool = False
    other_language: str = ""  # that it may be in
    workings: object = field(default=None, compare=False, repr=False)  # the engine's own, to spare it work next time


class Recogniser(Protocol):
    """Made from the folder that its `RecogniserBuilder` filled."""

    FORMAT: ClassVar[int]

    def transcribe(self, sound: Samples, earlier: Transcript | None, cancelled: Cancellation) -> Transcript:
        """Reads a question from its start. `earlier` is of less of the same question. It may give up if cancelled."""
        ...


@runtime_checkable
class Reconsiderer(Protocol):
    """Has a slower and better way to read a question, for when the first reading is in doubt."""

    def reconsider(self, sound: Samples, first: Transcript, cancelled: Cancellation) -> Transcript: ...


@runtime_checkable
class Captioner(Protocol):
    """Follows words as they are spoken, perhaps while another thread is in `transcribe`."""

    def begin_caption(self) -> None: ...

    def caption(self, sound: Samples) -> str:
        """Takes the next stretch of sound, and returns all the words so far."""
        ...
