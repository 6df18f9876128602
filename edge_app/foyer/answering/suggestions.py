"""The author's own example questions, chosen and filled in for suggesting and for asking back."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice

from foyer.answering.directory import Directory, fact_of
from foyer.answering.rows import AnswerRows, Needs
from foyer.core.templates import SUBJECT_FORMS, fold, parse
from foyer.core.venue import Entry, Venue
from foyer.english.cues import telling_words
from foyer.english.days import ANY_DAY, find_period
from foyer.english.phrases import with_name
from foyer.understanding.words import words

EXAMPLES_CONSIDERED = 8  # authors put the plainest first
EXAMPLES_IN_VOCABULARY = 100
GOOD_LENGTH_WORDS = range(3, 10)

_AROUND_NAME = re.compile(r"(\W*).*?((?:['’]s)?\W*)", re.DOTALL)


@dataclass(frozen=True)
class Sample:
    text: str
    slots: dict[str, Entry]  # what it names, by folded kind


@dataclass(frozen=True)
class _Name:
    """A lexicon name in an example, which another of its kind may replace."""

    entry: Entry
    written: str


@dataclass(frozen=True)
class _Example:
    parts: tuple[str | _Name, ...]
    kinds: frozenset[str]
    names_a_day: bool
    good_length: bool


class Samples:
    def __init__(self, venue: Venue, book: AnswerRows, directory: Directory) -> None:
        self._venue = venue
        self._book = book
        self._directory = directory
        self._read: dict[str, list[_Example]] = {}
        self._suggestions: dict[str, str] = {}
        self._vocabulary: dict[str, set[str]] = {}

    def suggestion(self, answer_id: str) -> str | None:
        if answer_id not in self._suggestions and (texts := self._texts.get(answer_id)):
            example = self._example(max(texts[:EXAMPLES_CONSIDERED], key=_has_good_length), self._book.needs(answer_id))
            self._suggestions[answer_id] = _filled(example, {}).text
        return self._suggestions.get(answer_id)

    def like(self, answer_id: str, slots: Mapping[str, Entry]) -> Sample | None:
        """The example that says least beyond what the visitor said, with their slots in it."""

        def likeness(example: _Example) -> tuple[int, int, bool, bool]:
            shared = len(example.kinds & slots.keys())
            return shared - len(example.kinds), shared, not example.names_a_day, example.good_length

        best = max(self._examples(answer_id), key=likeness, default=None)
        return _filled(best, slots) if best else None

    def vocabulary(self, answer_id: str) -> set[str]:
        if answer_id not in self._vocabulary:
            texts = self._texts.get(answer_id, [])[:EXAMPLES_IN_VOCABULARY]
            self._vocabulary[answer_id] = telling_words(words(" ".join(texts)))
        return self._vocabulary[answer_id]

    @cached_property
    def _texts(self) -> dict[str | None, list[str]]:
        texts: dict[str | None, list[str]] = {}
        for example in self._venue.examples:
            if not example.from_visitor:
                texts.setdefault(example.id, []).append(example.text)
        return texts

    def _examples(self, answer_id: str) -> list[_Example]:
        if answer_id not in self._read:
            needs = self._book.needs(answer_id)
            texts = islice(self._texts.get(answer_id, ()), EXAMPLES_CONSIDERED)
            self._read[answer_id] = [self._example(text, needs) for text in texts]
        return self._read[answer_id]

    def _example(self, text: str, needs: Needs) -> _Example:
        parts: list[str | _Name] = []
        for part in parse(" ".join(text.split())):
            if isinstance(part, str):
                parts += self._with_names_marked(part, needs)
            else:
                entry = self._entry_for(part.kind, needs)
                parts.append(_Name(entry, entry.name) if entry else part.kind)
        kinds = frozenset(fold(part.entry.kind) for part in parts if isinstance(part, _Name))
        return _Example(tuple(parts), kinds, find_period(words(text), ANY_DAY) is not None, _has_good_length(text))

    def _with_names_marked(self, text: str, needs: Needs) -> Iterator[str | _Name]:
        """Only names that the answer depends on: a fixed answer about the café must not be offered for the gym."""
        kinds, any_kind = needs.kinds, not needs.forms.isdisjoint(SUBJECT_FORMS)
        position = 0
        if kinds or any_kind:
            chunks = list(re.finditer(r"\S+", text))
            edges = [0, *accumulate(len(words(chunk[0])) for chunk in chunks)]
            for mention in self._directory.lexicon.find([word for chunk in chunks for word in words(chunk[0])]):
                entry = next((entry for entry in mention.entries if any_kind or fold(entry.kind) in kinds), None)
                if entry is None or mention.start not in edges or mention.end not in edges:
                    continue
                start, end = chunks[edges.index(mention.start)].start(), chunks[edges.index(mention.end) - 1].end()
                if around := _AROUND_NAME.fullmatch(text, start, end):
                    own_possessive = entry.name.endswith(("'s", "’s")) and around[2][1:2] == "s"
                    start, end = around.end(1), around.start(2) + 2 * own_possessive
                yield from (text[position:start], _Name(entry, text[start:end]))
                position = end
        yield text[position:]

    def _entry_for(self, kind: str, needs: Needs) -> Entry | None:
        """One for which the answer can be given, if there is one."""
        facts = [found.fact for found in needs.placeholders if found.form == "fact" and found.kind == kind]
        entries = self._directory.of_kind(kind)
        known = (entry for entry in entries if all(fact_of(entry.facts, fact) for fact in facts))
        return next(known, entries[0] if entries else None)


def _has_good_length(text: str) -> bool:
    return len(text.split()) in GOOD_LENGTH_WORDS


def _filled(example: _Example, slots: Mapping[str, Entry]) -> Sample:
    text = ""
    named: dict[str, Entry] = {}
    for part in example.parts:
        if isinstance(part, str):
            text += part
            continue
        kind = fold(part.entry.kind)
        entry = part.entry if kind in named else slots.get(kind, part.entry)
        text = with_name(text, part.written if entry == part.entry else entry.name)
        named.setdefault(kind, entry)
    return Sample(text, named)
