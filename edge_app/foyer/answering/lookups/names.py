"""Whether an entry's name takes an article. It follows the author, who writes "the {room}" but a bare "{shop}"."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from foyer.core.templates import Placeholder, fold, parse
from foyer.core.venue import Answer, Entry
from foyer.language.grammar import Grammar
from foyer.language.statements import Name


class Names:
    def __init__(self, answers: Sequence[Answer], grammar: Grammar) -> None:
        self._answers = answers
        self._grammar = grammar

    def as_subject(self, entry: Entry) -> Name:
        return Name(entry.name, self._takes_article.get(fold(entry.kind), True))

    def in_a_list(self, entry: Entry) -> Name:
        """There an article is added only if the author gives its kind one."""
        return Name(entry.name, self._takes_article.get(fold(entry.kind), False))

    @cached_property
    def _takes_article(self) -> dict[str, bool]:
        takes: dict[str, bool] = {}
        for answer in self._answers:
            for before, part in pairwise(parse(answer.text) if "{" in answer.text else ()):
                if isinstance(before, str) and isinstance(part, Placeholder) and part.form == "name":
                    takes[part.kind] = takes.get(part.kind, False) or self._grammar.ends_with_article(before)
        return takes
