"""Japanese has no spaces, so Sudachi finds its words."""

from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import Any

from foyer.language.text import TextRules

_analysing = Lock()  # one analyser is not safe across threads


@cache
def _analyser() -> Any:
    from sudachipy import Dictionary, SplitMode

    return Dictionary().tokenizer(SplitMode.A)


class JapaneseText(TextRules):
    has_spaces = False

    def _split(self, folded: str) -> Iterator[tuple[int, int, str]]:
        for start, end, run in super()._split(folded):
            if run.isascii():
                yield start, end, run
                continue
            with _analysing:
                words = [(word.begin(), word.end(), word.surface()) for word in _analyser().tokenize(run)]
            yield from ((start + begins, start + ends, word) for begins, ends, word in words if word)

    def _stem(self, word: str) -> str:
        with _analysing:
            return "".join(part.normalized_form() for part in _analyser().tokenize(word))
