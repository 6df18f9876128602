"""The one way from sound or text to a reply, shared by `ask`, `eval`, `run` and `bench`."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property

from foyer.answering.answerer import Answerer
from foyer.answering.dialogue import Dialogue
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.heard import Effort, Heard
from foyer.core.reply import Reply
from foyer.core.samples import Samples
from foyer.core.taps import StepFree, Tap
from foyer.hearing.endpointing import Prospect
from foyer.hearing.engine import HearingEngine
from foyer.hearing.listening import PATIENCE_S, Listening
from foyer.language.language import Language
from foyer.language.loading import language_of
from foyer.search.finder import PassageFinder
from foyer.speaking.voice import Voice
from foyer.understanding.meaning import Meaning
from foyer.understanding.reader import Reader
from foyer.understanding.short_replies import as_reply
from foyer.understanding.taps import meaning_of
from foyer.understanding.understander import Understander

MAX_QUESTION_CHARACTERS = 1000

# The time with its zone, or None when the clock cannot be trusted.
TrustedClock = Callable[[], datetime | None]


def laptop_clock() -> datetime:
    return datetime.now().astimezone()


class Pipeline:
    """A bundle's models. Hearing and the voice load when first used, so typed questions start fast."""

    def __init__(
        self,
        bundle: Bundle,
        clock: TrustedClock = laptop_clock,
        kiosk_name: str | None = None,
        language: Language | None = None,
        effort: Effort | None = "full",
    ) -> None:
        """An `effort` of None is for a kiosk, which finds what its board has time for."""
        self.effort = effort
        self.bundle = bundle
        self.clock = clock
        self.keeps_words: Callable[[], bool] = lambda: True
        self.ring: Callable[[], bool] = lambda: False  # calls staff, and says whether it did
        self.language = language or language_of(bundle.venue.settings)
        self.reader = Reader(bundle.venue, self.language)
        self.understander = Understander(bundle, self.reader)
        self.answerer = Answerer(self.reader, bundle.manifest.built.date(), kiosk_name)
        self.finder = PassageFinder(bundle, self.language)

    @cached_property
    def hearing(self) -> HearingEngine:
        return HearingEngine(self.bundle, self.language, self.effort)

    @cached_property
    def voice(self) -> Voice:
        return Voice(self.bundle, self.language)

    def warm(self) -> None:
        """Loads ahead all that the first visitor would otherwise wait for."""
        self.hearing.warm()
        self.voice.warm()
        self.reader.warm()
        self.answerer.warm()
        self.finder.warm()

    def visit(self) -> "Visit":
        return Visit(self, Dialogue(self.reader, self.understander.interpret, self.answerer, self.finder, self))


def as_first_kiosk(bundle: Bundle) -> Pipeline:
    """For trying a venue on a laptop, which is none of its kiosks."""
    return Pipeline(bundle, kiosk_name=next((kiosk.name for kiosk in bundle.venue.kiosks), None))


class Visit:
    """One visitor's conversation. Dropping it forgets them."""

    def __init__(self, pipeline: Pipeline, dialogue: Dialogue) -> None:
        self._pipeline = pipeline
        self._dialogue = dialogue
        self._asked_back = False

    def listen(self, patience_s: float = PATIENCE_S) -> Listening:
        """Starts listening to a microphone: feed the result samples until it returns a `Heard`."""
        listening = self._pipeline.hearing.listen(self._prospect_of, patience_s)
        listening.expects_reply = self._asked_back
        return listening

    def hear_recording(self, sound: Samples) -> Heard:
        """Treats a recording as a live turn, on the recording's own sample clock."""
        return self.listen().play(sound)

    def answer_heard(self, heard: Heard) -> Reply:
        return self._respond(self._understand(heard))

    def answer_text(self, text: str) -> Reply:
        if not text.strip():
            raise FoyerError("the question is empty")
        if len(text) > MAX_QUESTION_CHARACTERS:
            raise FoyerError(f"the question has {len(text):,} characters; the limit is {MAX_QUESTION_CHARACTERS:,}")
        return self._respond(self._pipeline.understander.understand_text(text.strip()))

    def answer_tap(self, tap: Tap) -> Reply:
        if isinstance(tap, StepFree):
            return self._dialogue.set_step_free(tap.wanted, self._pipeline.clock())
        return self._respond(meaning_of(tap, self._pipeline.reader))

    def call_staff(self) -> Reply:
        return self._dialogue.call_staff()

    def checkpoint(self) -> Callable[[], None]:
        """Calling the result, once, puts the conversation back to where it is now."""
        state = vars(self) | {"_dialogue": self._dialogue.copy()}
        return lambda: vars(self).update(state)

    def _understand(self, heard: Heard) -> Meaning:
        pipeline = self._pipeline
        return pipeline.understander.understand(as_reply(heard, pipeline.reader) if self._asked_back else heard)

    def _respond(self, meaning: Meaning) -> Reply:
        reply = self._dialogue.respond(meaning, self._pipeline.clock())
        self._asked_back = (
            reply.outcome == "clarify" or bool(reply.choices) or (reply.outcome == "noise" and self._asked_back)
        )
        return reply

    def _prospect_of(self, heard: Heard) -> Prospect:
        meaning = self._understand(heard)
        signals = meaning.reading.signals
        replies = self._asked_back and (bool(meaning.slots) or signals.agrees is not None or signals.picks is not None)
        answerable = replies or signals.voice or self._pipeline.understander.classifier.is_whole(meaning)
        return "urgent" if meaning.concern.urgent else "answer" if answerable else "no-answer"
