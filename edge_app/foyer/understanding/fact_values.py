"""Finds the values of the lexicon's facts that a question names: "the second floor", "a pharmacy"."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from foyer.language.text import TextRules
from foyer.understanding.directory import LONGEST_VALUE_WORDS, Column, Directory
from foyer.understanding.lexicon import Mention
from foyer.understanding.reading import Positions, ValueMention
from foyer.understanding.requirements import AnswerRequirements


class FactValues:
    def __init__(self, directory: Directory, required: AnswerRequirements, text: TextRules) -> None:
        self._directory = directory
        self._requirements = required
        self._text = text

    def find(self, unnamed: Sequence[str], names: Sequence[Mention], said: Positions) -> Iterator[ValueMention]:
        """`unnamed` is the question's stems, with an empty one wherever a name stood, and `said` all but its padding.

        A value may be a lexicon entry as well, and then the visitor may have used another name for it.
        """
        present = set(unnamed)
        for column, needs_naming in self._columns.items():
            if needs_naming and present.isdisjoint(self._directory.stems_of_fact(column[1])):
                continue
            if found := self._value(column, unnamed, said):
                yield found
                continue
            for name in names:
                own = [self._text.stem(word) for word in self._text.words(name.entries[0].name)]
                if found := self._value(column, own, frozenset(range(len(own)))):
                    yield ValueMention(column, found.group, frozenset(name.span))
                    break

    def _value(self, column: Column, stems: Sequence[str], said: Positions) -> ValueMention | None:
        """A number counts only whole, and alone or beside the fact's name: "is one on floor 21?" names just 21."""
        groups, fact = self._directory.groups(*column), self._directory.stems_of_fact(column[1])
        for length in range(min(LONGEST_VALUE_WORDS, len(stems)), 0, -1):
            for start in range(len(stems) - length + 1):
                if (key := tuple(stems[start : start + length])) in groups:
                    span = frozenset(range(start, start + length))
                    beside = {*stems[max(0, start - 1) : start], *stems[start + length : start + length + 1]}
                    labelled = bool(beside & fact) and not any(map(str.isdigit, beside))
                    if labelled or said == span or not all(map(self._text.is_number, key)):
                        return ValueMention(column, groups[key], span | {at for at in said if stems[at] in fact})
        return None

    @cached_property
    def _columns(self) -> dict[Column, bool]:
        """Those by whose values an answer may be chosen, and whether the visitor must name the column too."""
        wanted = sorted(self._requirements.placeholders, key=lambda found: found.written)
        columns = {(found.kind, found.fact): True for found in wanted if found.form == "fact"}
        columns |= {(found.kind, "floor"): True for found in wanted if found.is_route}  # "the toilets on floor two"
        lists = [(found.kind, found.fact) for found in wanted if found.is_chosen_by_visitor]
        return columns | dict.fromkeys([*lists, *self._directory.categories], False)
