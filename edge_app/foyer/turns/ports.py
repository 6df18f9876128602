"""What taking turns needs of the pipeline."""

from collections.abc import Callable
from typing import Protocol

from foyer.answering.answerer import Answerer
from foyer.core.heard import Heard
from foyer.core.reply import Reply
from foyer.core.samples import Samples
from foyer.core.taps import Tap
from foyer.hearing.engine import HearingEngine
from foyer.hearing.listening import Listening
from foyer.speaking.voice import Voice


class Visit(Protocol):
    """One visitor's conversation."""

    def listen(self, patience_s: float = ...) -> Listening: ...

    def hear_recording(self, sound: Samples) -> Heard: ...

    def answer_heard(self, heard: Heard) -> Reply: ...

    def answer_text(self, text: str) -> Reply:
        """Raises FoyerError if the text is empty or too long."""

    def answer_tap(self, tap: Tap) -> Reply: ...

    def call_staff(self) -> Reply:
        """For the screen's button."""

    def checkpoint(self) -> Callable[[], None]:
        """Calling the result, once, puts the conversation back to where it is now."""


class TurnPipeline(Protocol):
    @property
    def answerer(self) -> Answerer: ...

    @property
    def hearing(self) -> HearingEngine: ...

    @property
    def voice(self) -> Voice: ...

    def visit(self) -> Visit: ...
