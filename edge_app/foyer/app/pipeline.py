"""The one way from sound or text to a reply, shared by `ask`, `eval`, `run` and `bench`."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from foyer.app.edition import Edition
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.heard import Effort, Expected, Heard
from foyer.core.reply import Reply
from foyer.core.samples import Samples
from foyer.core.taps import ChooseLanguage, StepFree, Tap
from foyer.core.templates import fold
from foyer.core.venue import code_of
from foyer.hearing.endpointing import Prospect
from foyer.hearing.engine import HearingEngine
from foyer.hearing.listening import PATIENCE_S, Listening
from foyer.language.finding import WORD_TABLE, LanguageFinder
from foyer.language.language import Language
from foyer.language.loading import language_of
from foyer.speaking.voice import Voice
from foyer.understanding.meaning import Meaning
from foyer.understanding.short_replies import as_reply
from foyer.understanding.taps import meaning_of

MAX_QUESTION_CHARACTERS = 1000
# How much likelier another language must be than the default one, and than the one that the visitor has been using.
DEFAULT_LEAD_NATS, IN_USE_LEAD_NATS = 1.0, 4.0
CLOSE_NATS = 1.5  # a hypothesis this close to the best may ask for a language too

# The time with its zone, or None when the clock cannot be trusted.
TrustedClock = Callable[[], datetime | None]


def laptop_clock() -> datetime:
    return datetime.now().astimezone()


class Pipeline(Edition):
    """A bundle's models, and itself the edition in the default language.

    Hearing, voices and other editions load when first used, so typed questions start fast.
    """

    def __init__(
        self,
        bundle: Bundle,
        clock: TrustedClock = laptop_clock,
        kiosk_name: str | None = None,
        language: Language | None = None,
        effort: Effort | None = "full",
    ) -> None:
        """An `effort` of None is for a kiosk, which finds what its board has time for."""
        super().__init__(bundle, language or language_of(bundle.venue.settings), kiosk_name, self._voice_in)
        self.effort = effort
        self.clock = clock
        self.keeps_words: Callable[[], bool] = lambda: True
        self.ring: Callable[[], bool] = lambda: False  # calls staff, and says whether it did
        settings = bundle.venue.settings
        others = {tag: language_of(replace(settings, languages=(tag,))) for tag in settings.languages[1:]}
        self.languages = {self.tag: self.language} | others  # by their tags, as the venue writes them
        self._kiosk_name = kiosk_name
        self._editions: dict[str, Edition] = {}

    @cached_property
    def hearing(self) -> HearingEngine:
        return HearingEngine(self.bundle, self.languages, self.effort)

    @cached_property
    def language_finder(self) -> LanguageFinder | None:
        return LanguageFinder(self.languages, self.bundle.path(WORD_TABLE)) if len(self.languages) > 1 else None

    def edition(self, tag: str) -> Edition:
        """The tag may be in any letter case, and with any region or none."""
        listed = next((one for one in self.languages if code_of(one) == code_of(tag.strip().replace("_", "-"))), None)
        if listed is None:
            raise FoyerError(f"the venue has no language {tag[:40]!r}; it has {', '.join(self.languages)}")
        if listed != self.tag and listed not in self._editions:
            files, language = self.bundle.edition(listed), self.languages[listed]
            renamed = {
                fold(one.name): own.name for one, own in zip(self.bundle.venue.kiosks, files.venue.kiosks, strict=True)
            }
            kiosk = self._kiosk_name and renamed.get(fold(self._kiosk_name), self._kiosk_name)
            self._editions[listed] = Edition(files, language, kiosk, self._voice_in, self.answerer)
        return self._editions.get(listed, self)

    def warm(self) -> None:
        """Loads ahead all that the first visitor would otherwise wait for."""
        self.hearing.warm()
        self.voice.warm()
        super().warm()
        for tag in list(self.languages)[1:]:
            self.edition(tag).warm()
        if self.language_finder:
            self.language_finder.asked_for("")

    def visit(self, language: str | None = None) -> "Visit":
        """With a `language`, the visitor has chosen it."""
        return Visit(self, language)

    def _voice_in(self, tag: str) -> Voice:
        """Beside the default language's, only the one in use is kept in memory."""
        wanted = self.edition(tag)
        for edition in self._editions.values() if wanted is not self else ():
            if edition is not wanted:
                edition.voice.unload()
        return wanted.voice


def as_first_kiosk(bundle: Bundle) -> Pipeline:
    """For trying a venue on a laptop, which is none of its kiosks."""
    return Pipeline(bundle, kiosk_name=next((kiosk.name for kiosk in bundle.venue.kiosks), None))


class Visit:
    """One visitor's conversation. Dropping it forgets them."""

    def __init__(self, pipeline: Pipeline, language: str | None) -> None:
        self._pipeline = pipeline
        self._edition = pipeline.edition(language) if language else pipeline
        self._lead_nats = math.inf if language else DEFAULT_LEAD_NATS
        self._dialogue = self._edition.dialogue(pipeline)
        self._asked_back = False

    def listen(self, patience_s: float = PATIENCE_S) -> Listening:
        """Starts listening to a microphone: feed the result samples until it returns a `Heard`."""
        expected = Expected(self._edition.tag, self._lead_nats)
        listening = self._pipeline.hearing.listen(self._prospect_of, patience_s, expected)
        listening.expects_reply = self._asked_back
        return listening

    def hear_recording(self, sound: Samples) -> Heard:
        """Treats a recording as a live turn, on the recording's own sample clock."""
        return self.listen().play(sound)

    def answer_heard(self, heard: Heard) -> Reply:
        if wanted := self._asks_for_a_language(heard):
            return replace(self._choose(wanted), heard=heard.hypotheses[0].text)
        meaning = self._understand(heard)
        if meaning.verdict != "sure" and not meaning.concern.urgent and (cry := self._cry_in_another_language(heard)):
            heard, meaning = cry, self._understand(cry)
        if heard.language and (meaning.reason != "misheard" or meaning.concern.urgent):
            self._go_over_to(heard.language)
        elif self._edition_of(heard) is not self._edition:  # a mumble must not turn the screen to German
            meaning = self._understand(Heard("noise"))
        return self._respond(meaning)

    def answer_text(self, text: str) -> Reply:
        if not text.strip():
            raise FoyerError("the question is empty")
        if len(text) > MAX_QUESTION_CHARACTERS:
            raise FoyerError(f"the question has {len(text):,} characters; the limit is {MAX_QUESTION_CHARACTERS:,}")
        text, finder = text.strip(), self._pipeline.language_finder
        if finder and (wanted := finder.asked_for(text)):
            return replace(self._choose(wanted), heard=text)
        if finder:
            found = finder.of_text(text, self._edition.tag, min(self._lead_nats, IN_USE_LEAD_NATS))
            if self._lead_nats < math.inf or self._is_a_cry_for_help(text, found):
                self._go_over_to(found)
        return self._respond(self._edition.understander.understand_text(text))

    def answer_tap(self, tap: Tap) -> Reply:
        if isinstance(tap, ChooseLanguage):
            return self._choose(tap.tag)
        if isinstance(tap, StepFree):
            return self._dialogue.set_step_free(tap.wanted, self._pipeline.clock())
        return self._respond(meaning_of(tap, self._edition.reader))

    def call_staff(self) -> Reply:
        return self._dialogue.call_staff()

    def checkpoint(self) -> Callable[[], None]:
        """Calling the result, once, puts the conversation back to where it is now."""
        state = vars(self) | {"_dialogue": self._dialogue.copy()}
        return lambda: vars(self).update(state)

    def _choose(self, tag: str) -> Reply:
        self._go_over_to(tag)
        self._lead_nats, self._asked_back = math.inf, False
        return self._dialogue.note_language(self._pipeline.clock())

    def _go_over_to(self, tag: str) -> None:
        self._lead_nats = max(self._lead_nats, IN_USE_LEAD_NATS)
        if (edition := self._pipeline.edition(tag)) is not self._edition:
            earlier, self._edition, self._asked_back = self._dialogue, edition, False
            self._dialogue = edition.dialogue(self._pipeline)
            self._dialogue.keep_wishes_of(earlier)

    def _is_a_cry_for_help(self, text: str, tag: str) -> bool:
        """Whoever chose another language may have walked away."""
        return (
            tag != self._edition.tag and self._pipeline.edition(tag).understander.understand_text(text).concern.urgent
        )

    def _cry_in_another_language(self, heard: Heard) -> Heard | None:
        """A language that was chosen is not weighed, so what made no sense in it is heard again."""
        if self._lead_nats < math.inf or heard.sound is None or len(self._pipeline.languages) == 1:
            return None
        expected = Expected(self._edition.tag, DEFAULT_LEAD_NATS)
        again = self._pipeline.hearing.listen(self._prospect_of, PATIENCE_S, expected).play(heard.sound)
        return again if again.language != heard.language and self._understand(again).concern.urgent else None

    def _asks_for_a_language(self, heard: Heard) -> str | None:
        finder = self._pipeline.language_finder
        close = (one.text for one in heard.hypotheses if one.score >= heard.hypotheses[0].score - CLOSE_NATS)
        return next(filter(None, map(finder.asked_for, close)), None) if finder else None

    def _edition_of(self, heard: Heard) -> Edition:
        return self._pipeline.edition(heard.language) if heard.language else self._edition

    def _understand(self, heard: Heard) -> Meaning:
        edition = self._edition_of(heard)
        return edition.understander.understand(as_reply(heard, edition.reader) if self._asked_back else heard)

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
        is_whole = self._edition_of(heard).understander.classifier.is_whole(meaning)
        answerable = replies or signals.voice or is_whole or self._asks_for_a_language(heard)
        return "urgent" if meaning.concern.urgent else "answer" if answerable else "no-answer"
