"""The venue as its files stand, mistakes and all."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from foyer.core.templates import parse
from foyer.core.venue import Answer, is_builtin
from foyer.language.loading import language_of
from foyer.understanding.reader import Reader
from foyer_tools.studio.label_store import Label, stamp
from foyer_tools.studio.review_queue import LabelledQuestion
from foyer_tools.venue_reader import review_venue
from foyer_tools.venue_reader.folder import is_litter
from foyer_tools.venue_reader.taught import ANSWER, OFF_TOPIC


def authors_stamp(folder: Path) -> object:
    return stamp(sorted(path for path in folder.iterdir() if not is_litter(path)))


class Draft:
    def __init__(self, folder: Path) -> None:
        self.venue, self.problems = review_venue(folder)
        self.language = language_of(self.venue.settings)
        self.answers: dict[str, Answer] = {}  # the general row of each id, where it has one
        for row in sorted(self.venue.answers, key=lambda row: bool(row.kiosk or row.starts or row.expires)):
            self.answers.setdefault(row.id, row)
        self._ids = {answer_id.casefold(): answer_id for answer_id in self.answers}
        self._written = [LabelledQuestion(one.text, one.id) for one in self.venue.examples if not one.from_visitor]
        self._titles = {example.id: example.text for example in reversed(self._written)}

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.venue, self.language)

    @cached_property
    def examples(self) -> dict[str, str | None]:
        """The ids of the written examples, by their words."""
        plain = self.language.text.plain
        return {plain(example.text): example.id for example in self._written if "{" not in example.text}

    def find(self, written_id: str) -> str | None:
        return self._ids.get(written_id.casefold())

    def title(self, answer_id: str) -> str:
        """The author's first way of asking for it."""
        return self._titles.get(answer_id, answer_id.replace("_", " "))

    def standing(self, labels: Iterable[Label]) -> dict[str, Label]:
        """The labels that count, by fingerprint: a question whose answer has gone is unlabelled again."""
        return {label.seen: label for label in labels if label.verdict != ANSWER or self.find(label.id)}

    def labelled_questions(self, labels: Iterable[Label]) -> list[LabelledQuestion]:
        """The least telling first."""
        taught = [
            LabelledQuestion(label.question, self.find(label.id) if label.verdict == ANSWER else None)
            for label in labels
            if label.question and label.verdict in (ANSWER, OFF_TOPIC)
        ]
        return [*self._wordings, *self._written, *taught]

    @cached_property
    def _wordings(self) -> list[LabelledQuestion]:
        """An answer's own words stand in where it has no example."""
        untitled = (row for row in self.answers.values() if row.id not in self._titles and not is_builtin(row.id))
        return [
            LabelledQuestion(" ".join(part for part in parse(row.text) if isinstance(part, str)), row.id)
            for row in untitled
        ]
