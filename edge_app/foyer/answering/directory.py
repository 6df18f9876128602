"""The yellow pages: the lexicon's entries by kind, and by the values of their facts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from foyer.core.templates import Placeholder, fold, parse
from foyer.core.venue import Entry, Venue
from foyer.english.cues import CATEGORY_FACTS, is_number, stem, stems_of_fact
from foyer.english.phrases import ends_with_article, with_article
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.words import words

LONGEST_VALUE_WORDS = 6  # a longer fact is a description, which nobody asks by


@dataclass(frozen=True)
class Group:
    """The entries that share one value of a fact."""

    value: str  # as the author wrote it
    entries: list[Entry]


def fact_of(facts: dict[str, str], name: str) -> str | None:
    """`name` is folded."""
    return next((value for column, value in facts.items() if fold(column) == name), None)


class Directory:
    def __init__(self, venue: Venue) -> None:
        self._venue = venue
        self._groups: dict[tuple[str, str], dict[tuple[str, ...], Group]] = {}

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._venue.lexicon)

    def of_kind(self, kind: str) -> Sequence[Entry]:
        return self._by_kind.get(kind, ())

    def named(self, name: str) -> Entry | None:
        """The entry that a cell of `hours` or `events` refers to."""
        if name in self._by_name or not name:
            return self._by_name.get(name)
        said = words(name)
        return next((found.entries[0] for found in self.lexicon.find(said) if found.end == len(said)), None)

    def the(self, entry: Entry) -> str:
        """The name as the subject of a sentence."""
        return with_article(entry.name) if self._takes_article.get(fold(entry.kind), True) else entry.name

    def listed(self, entry: Entry) -> str:
        """The name in a list, where an article is added only if the author gives its kind one."""
        return self.the(entry) if fold(entry.kind) in self._takes_article else entry.name

    def groups(self, kind: str, fact: str) -> dict[tuple[str, ...], Group]:
        if (kind, fact) not in self._groups:
            by_value: dict[str, list[Entry]] = {}
            for entry in self.of_kind(kind):
                for value in (fact_of(entry.facts, fact) or "").split(";"):
                    by_value.setdefault(value.strip(), []).append(entry)
            groups: dict[tuple[str, ...], Group] = {}
            for value, entries in by_value.items():
                if 0 < len(key := _key(words(value), fact)) <= LONGEST_VALUE_WORDS:
                    groups.setdefault(key, Group(value, [])).entries.extend(entries)
            self._groups[kind, fact] = groups
        return self._groups[kind, fact]

    def having(self, kind: str, fact: str, value: str) -> Sequence[Entry]:
        group = self.groups(kind, fact).get(_key(words(value), fact))
        return group.entries if group else ()

    def of_category(self, said: Sequence[str]) -> list[Entry]:
        """The entries, of any kind, whose `type` these words are."""
        value = " ".join(said)
        return [entry for kind in self._by_kind for fact in CATEGORY_FACTS for entry in self.having(kind, fact, value)]

    def group_named(self, kind: str, fact: str, question: Sequence[str]) -> Group | None:
        """A number counts only whole and beside the fact's name, so "which one is on floor 21?" names just 21."""
        groups, stems, name = self.groups(kind, fact), list(map(stem, question)), stems_of_fact(words(fact))
        for length in range(min(LONGEST_VALUE_WORDS, len(stems)), 0, -1):
            for start in range(len(stems) - length + 1):
                key = tuple(stems[start : start + length])
                beside = {*stems[max(0, start - 1) : start], *stems[start + length : start + length + 1]}
                whole = not any(word.isdigit() for word in beside)
                if key in groups and (not is_number(key) or length == len(stems) or (whole and beside & name)):
                    return groups[key]
        return None

    @cached_property
    def _by_kind(self) -> dict[str, list[Entry]]:
        by_kind: dict[str, list[Entry]] = {}
        for entry in self._venue.lexicon:
            by_kind.setdefault(fold(entry.kind), []).append(entry)
        return by_kind

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in reversed(self._venue.lexicon)}

    @cached_property
    def _takes_article(self) -> dict[str, bool]:
        """Follows the author, who writes "the {room}" but a bare "{shop}"."""
        takes: dict[str, bool] = {}
        for answer in self._venue.answers:
            parts = parse(answer.text) if "{" in answer.text else ()
            for before, part in pairwise(parts):
                if isinstance(before, str) and isinstance(part, Placeholder) and part.form == "name":
                    takes[part.kind] = takes.get(part.kind, False) or ends_with_article(before)
        return takes


def _key(value: Iterable[str], fact: str) -> tuple[str, ...]:
    """The values "2", "second" and "2nd floor" of `floor` are one."""
    stems, name = tuple(map(stem, value)), stems_of_fact(words(fact))
    return tuple(word for word in stems if word not in name) or stems
