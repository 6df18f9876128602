"""The models and tables with which a bundle understands, answers and speaks in one of its languages."""

from collections.abc import Callable
from functools import cached_property

from foyer.answering.answerer import Answerer
from foyer.answering.dialogue import Dialogue, Surroundings
from foyer.core.bundle import Bundle
from foyer.language.language import Language
from foyer.search.finder import PassageFinder
from foyer.speaking.voice import Voice
from foyer.understanding.reader import Reader
from foyer.understanding.understander import Understander


class Edition:
    def __init__(
        self,
        bundle: Bundle,
        language: Language,
        kiosk_name: str | None,
        voice_of: Callable[[str], Voice],
        original: Answerer | None = None,
    ) -> None:
        """`original` answers in the default language."""
        self.bundle = bundle
        self.language = language
        self.tag = bundle.venue.language
        self.reader = Reader(bundle.venue, language)
        self.answerer = Answerer(self.reader, bundle.manifest.built.date(), kiosk_name, original)
        self.understander = Understander(bundle, self.reader)
        self.finder = PassageFinder(bundle, language)
        self._voice_of = voice_of

    @cached_property
    def voice(self) -> Voice:
        return Voice(self.bundle, self.language, self._voice_of)

    def dialogue(self, surroundings: Surroundings) -> Dialogue:
        return Dialogue(self.reader, self.understander.interpret, self.answerer, self.finder, surroundings)

    def warm(self) -> None:
        self.reader.warm()
        self.answerer.warm()
        self.finder.warm()
