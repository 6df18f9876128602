"""The author's own example questions, chosen and filled in for suggesting and for asking back."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from foyer.core.templates import fold, parse
from foyer.core.venue import Entry
from foyer.understanding.directory import fact_of
from foyer.understanding.reader import Reader
from foyer.understanding.requirements import Requirements

EXAMPLES_CONSIDERED = 8  # authors put the plainest first
GOOD_LENGTH_WORDS = range(3, 10)
LONGEST_OPENING = 60  # columns
_CLITIC = re.compile(r"['’]\w$")  # the 's of "the café's"


@dataclass(frozen=True)
class Suggestion:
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


class Suggestions:
    def __init__(self, reader: Reader) -> None:
        self._requirements = reader.requirements
        self._directory = reader.directory
        self._language = reader.language
        self._examples: dict[str, list[_Example]] = {}
        self._plainest: dict[str, str] = {}

    def plainest(self, answer_id: str) -> str | None:
        if answer_id not in self._plainest and (texts := self._requirements.examples(answer_id)):
            text = max(texts[:EXAMPLES_CONSIDERED], key=self._has_good_length)
            self._plainest[answer_id] = self._filled(self._example(text, self._requirements.of(answer_id)), {}).text
        return self._plainest.get(answer_id)

    def like(self, answer_id: str, slots: Mapping[str, Entry]) -> Suggestion | None:
        """The example that says least beyond what the visitor said, with their slots in it."""

        def likeness(example: _Example) -> tuple[int, int, bool, bool]:
            shared = len(example.kinds & slots.keys())
            return shared - len(example.kinds), shared, not example.names_a_day, example.good_length

        if answer_id not in self._examples:
            texts = self._requirements.examples(answer_id)[:EXAMPLES_CONSIDERED]
            self._examples[answer_id] = [self._example(text, self._requirements.of(answer_id)) for text in texts]
        best = max(self._examples[answer_id], key=likeness, default=None)
        return self._filled(best, slots) if best else None

    def shortened(self, text: str) -> str:
        if self._language.text.has_spaces:
            return textwrap.shorten(text, LONGEST_OPENING, placeholder=" …")
        return text if 2 * len(text) <= LONGEST_OPENING else f"{text[: LONGEST_OPENING // 2]}…"

    def _example(self, text: str, required: Requirements) -> _Example:
        parts: list[str | _Name] = []
        for part in parse(" ".join(text.split())):
            if isinstance(part, str):
                parts += self._with_names_marked(part, required)
            else:
                entry = self._entry_for(part.kind, required)
                parts.append(_Name(entry, entry.name) if entry else part.kind)
        kinds = frozenset(fold(part.entry.kind) for part in parts if isinstance(part, _Name))
        day = self._language.days.find(self._language.text.words(text))
        return _Example(tuple(parts), kinds, day is not None, self._has_good_length(text))

    def _with_names_marked(self, text: str, required: Requirements) -> Iterator[str | _Name]:
        """Only names that the answer depends on: a fixed answer about the café must not be offered for the gym."""
        tokens = self._language.text.tokens(text) if required.kinds or required.any_subject else []
        position = 0
        for name in self._directory.lexicon.find([token.word for token in tokens]):
            entry = next(
                (entry for entry in name.entries if required.any_subject or fold(entry.kind) in required.kinds), None
            )
            start, end = tokens[name.start].start, tokens[name.end - 1].end
            if entry and not any(token.start < end for token in tokens[name.end : name.end + 1]) and start >= position:
                if (clitic := _CLITIC.search(text, start, end)) and not _CLITIC.search(entry.name):
                    end = clitic.start()
                yield from (text[position:start], _Name(entry, text[start:end]))
                position = end
        yield text[position:]

    def _entry_for(self, kind: str, required: Requirements) -> Entry | None:
        """One for which the answer can be given, if there is one."""
        facts = [found.fact for found in required.placeholders if found.form == "fact" and found.kind == kind]
        entries = self._directory.of_kind(kind)
        known = (entry for entry in entries if all(fact_of(entry.facts, fact) for fact in facts))
        return next(known, entries[0] if entries else None)

    def _filled(self, example: _Example, slots: Mapping[str, Entry]) -> Suggestion:
        text = ""
        named: dict[str, Entry] = {}
        for part in example.parts:
            if isinstance(part, str):
                text += part
                continue
            kind = fold(part.entry.kind)
            entry = part.entry if kind in named else slots.get(kind, part.entry)
            text = self._language.grammar.with_name(text, part.written if entry == part.entry else entry.name)
            named.setdefault(kind, entry)
        return Suggestion(text, named)

    def _has_good_length(self, text: str) -> bool:
        return self._language.text.length(text) in GOOD_LENGTH_WORDS
