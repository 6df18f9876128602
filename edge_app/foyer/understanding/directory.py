"""The lexicon's entries by kind, by name, and by the values of their facts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from foyer.core.templates import fold
from foyer.core.venue import Entry
from foyer.language.language import Language
from foyer.understanding.lexicon import Lexicon

LONGEST_VALUE_WORDS = 6  # a longer fact is a description, which nobody asks by
Column = tuple[str, str]  # a kind and one of its facts, both folded


@dataclass(frozen=True)
class Group:
    """The entries that share one value of a fact."""

    value: str  # as the author wrote it
    entries: list[Entry]


def fact_of(facts: dict[str, str], name: str) -> str | None:
    """`name` is folded."""
    return next((value for column, value in facts.items() if fold(column) == name), None)


def values_of(facts: dict[str, str], name: str) -> list[str]:
    """A fact may list several."""
    return [value.strip() for value in re.split("[;；、]", fact_of(facts, name) or "")]


class Directory:
    def __init__(self, entries: Sequence[Entry], language: Language) -> None:
        self.lexicon = Lexicon(entries, language)
        self._text = language.text
        self._groups: dict[Column, dict[tuple[str, ...], Group]] = {}
        self.stems_of_fact = cache(language.text.stems_of_fact)

    def of_kind(self, kind: str) -> Sequence[Entry]:
        return self._by_kind.get(kind, ())

    def named(self, name: str) -> Entry | None:
        """The entry that a cell of `hours` or `events` refers to."""
        if name in self._by_name or not name:
            return self._by_name.get(name)
        said = self._text.words(name)
        return next((found.entries[0] for found in self.lexicon.find(said) if found.end == len(said)), None)

    def groups(self, kind: str, fact: str) -> dict[tuple[str, ...], Group]:
        """By the stems of each value."""
        if (kind, fact) not in self._groups:
            by_value: dict[str, list[Entry]] = {}
            for entry in self.of_kind(kind):
                for value in values_of(entry.facts, fact):
                    by_value.setdefault(value, []).append(entry)
            groups: dict[tuple[str, ...], Group] = {}
            for value, entries in by_value.items():
                if 0 < len(key := self._key(self._text.words(value), fact)) <= LONGEST_VALUE_WORDS:
                    groups.setdefault(key, Group(value, [])).entries.extend(entries)
            self._groups[kind, fact] = groups
        return self._groups[kind, fact]

    def having(self, kind: str, fact: str, value: str) -> Sequence[Entry]:
        group = self.groups(kind, fact).get(self._key(self._text.words(value), fact))
        return group.entries if group else ()

    @cached_property
    def categories(self) -> list[Column]:
        """The columns, such as `type`, whose values a visitor names without naming the column."""
        used = {(entry.kind, fact) for entry in self.lexicon.entries for fact in entry.facts}
        folded = {(fold(kind), fold(fact)) for kind, fact in used}
        return [(kind, fact) for kind in self._by_kind for fact in self._text.category_facts if (kind, fact) in folded]

    def _key(self, value: Iterable[str], fact: str) -> tuple[str, ...]:
        """The values "2", "second" and "2nd floor" of `floor` are one."""
        stems = tuple(map(self._text.stem, value))
        return tuple(stem for stem in stems if stem not in self.stems_of_fact(fact)) or stems

    @cached_property
    def _by_kind(self) -> dict[str, list[Entry]]:
        by_kind: dict[str, list[Entry]] = {}
        for entry in self.lexicon.entries:
            by_kind.setdefault(fold(entry.kind), []).append(entry)
        return by_kind

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in reversed(self.lexicon.entries)}
