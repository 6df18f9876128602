"""The one object through which code reads and writes a visitor's language. Each part is loaded when first used."""

import pkgutil
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from foyer.core.venue import BUILTIN_PREFIX, Answer, Example, Settings, code_of
from foyer.language.calendar import Calendar
from foyer.language.cues import Cues
from foyer.language.days import DayReader
from foyer.language.departures import DepartureCues
from foyer.language.grammar import Grammar
from foyer.language.search_rules import SearchRules
from foyer.language.speech import SpeechRules
from foyer.language.text import TextRules
from foyer.language.ways import WayCues
from foyer.language.wording import Wording, capitalised

T = TypeVar("T")


class Language:
    def __init__(self, tag: str, folder: Path) -> None:
        """The tag's region, as in "en-US", sets the order of dates and the 12- or 24-hour clock."""
        self.tag = tag
        self.code = code_of(tag)
        self.folder = folder

    @cached_property
    def text(self) -> TextRules:
        return self._rules("text", TextRules)(self._data("words"), self._about["stemmer"], self._about["numbers"])

    @cached_property
    def grammar(self) -> Grammar:
        return self._rules("grammar", Grammar)(self._data("words").get("names", {}), self.text)

    @cached_property
    def cues(self) -> Cues:
        return Cues(self._data("cues"), self.text)

    @cached_property
    def calendar(self) -> Calendar:
        locale = self._about.get("locale", self.tag).replace("-", "_")
        patterns = self._about.get("date_patterns", {})
        return Calendar(locale, patterns.get(self.tag) or patterns.get(self.code, {}), self._about.get("month_first"))

    @cached_property
    def days(self) -> DayReader:
        return DayReader(self._data("days"), self.text, self.calendar)

    @cached_property
    def departures(self) -> DepartureCues:
        return DepartureCues(self._data("departures"), self.text)

    @cached_property
    def ways(self) -> WayCues:
        return WayCues(self._data("ways"), self.text)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self._data("wording"), self.calendar, self.grammar, self.text)

    @cached_property
    def search(self) -> SearchRules:
        return SearchRules(self._data("search"), self.text)

    @cached_property
    def speech(self) -> SpeechRules:
        about, rules = self._about, self._rules("speech", SpeechRules)
        return rules(self.text, about["accent"], about["like_sounds"], about.get("say", ()))

    @property
    def name(self) -> str:
        """In the language itself, as on its button."""
        return capitalised(self.calendar.language_name(self.code))

    @property
    def voice(self) -> str:
        """Its name among the pretrained models. English has none, since a venue chooses that one."""
        return str(self._about.get("voice", ""))

    @cached_property
    def screen(self) -> dict[str, Any]:
        """The words that the kiosk's pages show."""
        return self._data("screen")

    @cached_property
    def common_places(self) -> tuple[str, ...]:
        return self._lines("places")

    @cached_property
    def off_topic_remarks(self) -> tuple[str, ...]:
        return self._lines("off_topic")

    @cached_property
    def short_replies(self) -> tuple[str, ...]:
        """What visitors say when the kiosk asks back."""
        return self._lines("replies")

    @property
    def no_venue_sound(self) -> Path:
        """The one thing that a kiosk says with no bundle, and so with no voice."""
        return self.folder / "no_venue.ogg"

    def builtin_answers(self, settings: Settings) -> dict[Answer, tuple[Example, ...]]:
        """The answers that every venue inherits, each with its examples."""

        def named(text: str) -> str:
            return text.replace("$agent", settings.agent_name)

        inherited = {}
        for name, row in self._data("builtin").items():
            text = (settings.record_sound and row.get("text_when_recording")) or row["text"]
            answer = Answer(BUILTIN_PREFIX + name, named(text), mood=row.get("mood", "neutral"))
            inherited[answer] = tuple(Example(named(text), answer.id) for text in row.get("examples", ()))
        return inherited

    @cached_property
    def _about(self) -> dict[str, Any]:
        return self._data("language")

    def _rules(self, part: str, default: type[T]) -> type[T]:
        """The class that `language.toml` names for what data cannot express."""
        name = self._about.get("rules", {}).get(part)
        rules: type[T] = pkgutil.resolve_name(name) if name else default
        return rules

    def _data(self, name: str) -> dict[str, Any]:
        return tomllib.loads((self.folder / f"{name}.toml").read_text(encoding="utf-8"))

    def _lines(self, name: str) -> tuple[str, ...]:
        lines = (self.folder / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        return tuple(line for line in lines if not line.startswith("#"))
