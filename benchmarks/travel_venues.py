"""A kiosk for the benchmarks of routes and departures. It has no models, so its classifier knows no question."""

from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path

from foyer.answering.answerer import Answerer
from foyer.answering.dialogue import Dialogue
from foyer.core.bundle import VENUE, Bundle
from foyer.core.reply import Reply
from foyer.language.loading import language_of
from foyer.search.finder import PassageFinder
from foyer.understanding.meaning import Meaning
from foyer.understanding.reader import Reader
from foyer.understanding.reading import Reading
from foyer_tools.building.writer import write_bundle
from foyer_tools.venue_reader import read_venue


def not_understood(reading: Reading) -> Meaning:
    return Meaning(reading, "unknown", "low-score")


class Kiosk:
    def __init__(self, folder: Path) -> None:
        with write_bundle(folder / "bundle") as writer:
            writer.write_json(VENUE, read_venue(folder))
        self.bundle = Bundle(folder / "bundle")
        language = language_of(self.bundle.venue.settings)
        self.reader = Reader(self.bundle.venue, language)
        self.answerer = Answerer(self.reader, date.today())
        self._finder = PassageFinder(self.bundle, language)
        self.ring, self.keeps_words = lambda: False, lambda: True

    @classmethod
    def with_stop(cls, folder: Path, stop: str, zone: str) -> "Kiosk":
        (folder / "venue.toml").write_text(f'timezone = "{zone}"\nstops = ["{stop}"]\n', encoding="utf-8")
        (folder / "answers.csv").write_text("id,answer,questions\nnext,{departures},What leaves next?\n")
        return cls(folder)

    def dialogue(self) -> Dialogue:
        return Dialogue(self.reader, not_understood, self.answerer, self._finder, self)

    def reply(self, turns: Sequence[str], now: datetime) -> Reply:
        dialogue = self.dialogue()
        return [dialogue.respond(not_understood(self.reader.read(turn)), now) for turn in turns][-1]
