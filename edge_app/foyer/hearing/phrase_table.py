"""A language model of the venue's questions that can score a word from its first letters.

Phrases are kept in sorted lists, each word followed by a space. Those that begin with some words and some letters lie
side by side, so any beginning is counted by bisection.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

ORDER = 4
BEGIN, FINISH = "<", ">"
AFTER_ALL_LETTERS = "\U0010ffff"


@dataclass(frozen=True)
class Phrases:
    """What a bundle stores. A lexicon name in a question is the one word `{kind}`, so no product is ever listed."""

    runs: list[str]  # every run of ORDER words
    counts: list[float]
    novelty: list[list[float]]  # by length of context: how far each run brings a next word not seen before
    names: dict[str, list[str]]  # by `{kind}`


@dataclass(frozen=True, slots=True)
class Span:
    """The phrases that begin with `head`."""

    phrases: list[str]
    head: str
    low: int
    high: int

    def __len__(self) -> int:
        return self.high - self.low

    def narrow(self, letters: str) -> "Span":
        head = self.head + letters
        low = bisect_left(self.phrases, head, self.low, self.high)
        return Span(self.phrases, head, low, bisect_left(self.phrases, head + AFTER_ALL_LETTERS, low, self.high))

    def endings(self) -> Iterator[str]:
        """Each different way in which the head's last word goes on."""
        low = self.low
        while low < self.high:
            ending = self.phrases[low][len(self.head) :].partition(" ")[0]
            yield ending
            low = max(low + 1, self.narrow(ending + " ").high)


def whole(phrases: list[str]) -> Span:
    return Span(phrases, "", 0, len(phrases))


class PhraseTable:
    def __init__(self, phrases: Phrases) -> None:
        self.names = {kind: whole(names) for kind, names in phrases.names.items()}
        self._runs = whole(phrases.runs)
        self._counts = array("d", accumulate(phrases.counts, initial=0.0))  # a quarter of a list's memory
        self._novelty = [array("d", accumulate(column, initial=0.0)) for column in phrases.novelty]

    def count(self, span: Span) -> float:
        return self._counts[span.high] - self._counts[span.low]

    def after(self, context: tuple[str, ...]) -> tuple[list[tuple[Span, float]], float]:
        """Witten-Bell: each known length of context with the worth of one count, and what is left for new words."""
        levels = []
        remaining = 1.0
        for length in range(len(context), -1, -1):
            if span := self._runs.narrow("".join(word + " " for word in context[len(context) - length :])):
                novelty = self._novelty[length][span.high] - self._novelty[length][span.low]
                total = self.count(span) + novelty
                levels.append((span, remaining / total))
                remaining *= novelty / total
        return levels, remaining
