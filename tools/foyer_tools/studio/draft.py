"""The venue as its files stand, mistakes and all."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from foyer.core.templates import fold, parse
from foyer.core.venue import Answer, Venue, code_of, is_builtin
from foyer.language.loading import language_of
from foyer.understanding.reader import Reader
from foyer.understanding.slots import fill_slots
from foyer_tools.studio.history import Asked
from foyer_tools.studio.label_store import Cells, Label, stamp
from foyer_tools.studio.placeholders import in_plain_words
from foyer_tools.studio.review_queue import LabelledQuestion
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader import read_folder
from foyer_tools.venue_reader.files import HOMES
from foyer_tools.venue_reader.folder import Folder, is_litter
from foyer_tools.venue_reader.rulings import read_rulings
from foyer_tools.venue_reader.taught import ANSWER, OFF_TOPIC, WORDING, AnswerFinder, overruled_ids


def authors_stamp(folder: Path) -> object:
    homes = (path for path in folder.iterdir() if path.name.lower() in (*HOMES, "calendars", "timetables"))
    paths = (*folder.iterdir(), *(path for home in homes for path in home.rglob("*")))
    return stamp(sorted(path for path in paths if not is_litter(path)))


class DraftEdition:
    """The venue in one of its languages."""

    def __init__(self, venue: Venue) -> None:
        self.venue = venue
        self.language = language_of(venue.settings)
        written = (one for one in venue.examples if not one.from_visitor)
        self.written = [LabelledQuestion(one.text, one.id, self.language.code) for one in written]

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.venue, self.language)

    @cached_property
    def examples(self) -> dict[str, str | None]:
        """The ids of the written examples, by their words."""
        plain = self.language.text.plain
        return {plain(example.text): example.id for example in self.written if "{" not in example.text}

    @cached_property
    def own_stems(self) -> set[str]:
        """Of the words in the author's answers, examples and names."""
        texts = [row.text for row in self.venue.answers if not is_builtin(row.id)]
        texts += [example.text for example in self.written if not is_builtin(example.id or "")]
        texts += [name for entry in self.venue.lexicon for name in (entry.name, *entry.also_called)]
        return self.language.text.content_stems(self.language.text.words(" ".join(texts)))


class Draft:
    def __init__(self, folder: Path) -> None:
        self.reading = read_folder(folder)
        self.venue, self.problems = self.reading.venue, self.reading.problems
        self._has_errors = bool(self.problems.errors)
        self._default, *others = map(DraftEdition, (self.venue, *self.venue.editions))
        self.editions = {one.language.code: one for one in (self._default, *others)}
        self.language = self._default.language
        self.answers: dict[str, Answer] = {}  # the general row of each id, where it has one
        for row in sorted(self.venue.answers, key=lambda row: bool(row.kiosk or row.starts or row.expires)):
            self.answers.setdefault(row.id, row)
        self._ids = {answer_id.casefold(): answer_id for answer_id in self.answers}
        self._finder = AnswerFinder(self.venue.answers)
        self._folder = folder
        self._lacking: dict[tuple[str, str], str] = {}
        self._titles = {example.id: example.text for example in reversed(self._default.written)}

    @property
    def reader(self) -> Reader:
        return self._default.reader

    def edition(self, tag: str) -> DraftEdition:
        """The default one, for a language that the venue does not list."""
        return self.editions.get(code_of(tag), self._default)

    def is_example(self, asked: Asked) -> bool:
        return asked.words in self.edition(asked.language).examples

    def reader_in(self, tag: str) -> Reader:
        return self.edition(tag).reader

    @cached_property
    def overruled(self) -> set[str]:
        """The ids of the studio's answers that the author has taken over, in small letters."""
        return overruled_ids(self._folder, self.problems)

    @cached_property
    def ruled_by_author(self) -> set[str]:
        """The needs on which the studio's rulings would not count."""
        rows = Folder(self._folder, Problems()).read_tables()["needs"] if self.venue.rulings else []
        return {ruling.need for ruling in read_rulings(rows, (), self.venue.answers, Problems())}

    def find(self, written_id: str) -> str | None:
        return self._ids.get(written_id.casefold())

    def title(self, answer_id: str) -> str:
        """The author's first way of asking for it."""
        return in_plain_words(self._titles.get(answer_id, answer_id.replace("_", " ")))

    def standing(self, labels: Iterable[Label]) -> dict[str, Label]:
        """The labels that count, by fingerprint, with their answers' present ids.

        A question whose answer has gone is unlabelled again, unless a mistake may be hiding that answer.
        """
        standing = {}
        for label in labels:
            if label.verdict == ANSWER and (found := self._finder.find(label.id, label.wording)):
                standing[label.seen] = label if found == label.id else replace(label, id=found)
            elif label.verdict != ANSWER or self._has_errors:
                standing[label.seen] = label
        return standing

    def relinked(self, label: Cells) -> Cells:
        """The row, with its answer's present id and wording."""
        found = self._finder.find(label.get("id", ""), label.get(WORDING, ""))
        if not found or (self._has_errors and found != label["id"]):
            return label
        return label | {"id": found, WORDING: self._finder.wording(found)}

    def lacking(self, label: Label) -> str:
        """A kind of name that the label's answer needs, where its question seems to name one that the lexicon lacks."""
        if label.verdict != ANSWER or not (kinds := self.reader.requirements.of(label.id).kinds):
            return ""
        if (key := (label.question, label.id)) not in self._lacking:
            reader = self.reader_in(label.language)
            reading, rules = reader.read(label.question), reader.language.text
            missing = kinds - set(map(fold, fill_slots(reading, kinds)[0]))
            names_something = rules.content_stems(reading.words) - reader.requirements.vocabulary(label.id)
            self._lacking[key] = min(missing) if missing and names_something else ""
        return self._lacking[key]

    def labelled_questions(self, labels: Iterable[Label]) -> list[LabelledQuestion]:
        """The least telling first."""
        taught = [
            LabelledQuestion(label.question, self.find(label.id) if label.verdict == ANSWER else None, label.language)
            for label in labels
            if label.question and (label.verdict == OFF_TOPIC or (label.verdict == ANSWER and self.find(label.id)))
        ]
        # The encoder carries one language's built-in examples over to the rest, and there are hundreds in each.
        others = (edition for edition in self.editions.values() if edition is not self._default)
        translated = (one for edition in others for one in edition.written if not is_builtin(one.id or ""))
        return [*self._wordings, *translated, *self._default.written, *taught]

    @cached_property
    def _wordings(self) -> list[LabelledQuestion]:
        """An answer's own words stand in where it has no example."""
        untitled = (row for row in self.answers.values() if row.id not in self._titles and not is_builtin(row.id))
        return [
            LabelledQuestion(" ".join(part for part in parse(row.text) if isinstance(part, str)), row.id)
            for row in untitled
        ]
