"""Takemaru-kun's nearest-neighbour classifier (Torres et al., equation 1)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

EXAMPLES = "overlap.json"


@dataclass(frozen=True)
class OverlapExamples:
    texts: list[str]
    labels: list[int]
    class_count: int


class OverlapScorer:
    """Scores each class by its best example: the words in common, over the length of the longer of the two."""

    def __init__(self, folder: Path) -> None:
        examples = msgspec.json.decode((folder / EXAMPLES).read_bytes(), type=OverlapExamples)
        self._labels = np.array(examples.labels, np.intp)
        self._class_count = examples.class_count
        self._lengths = np.zeros(len(examples.texts), np.float32)
        holders = defaultdict(list)
        for row, text in enumerate(examples.texts):
            for occurrence in _occurrences(text):
                holders[occurrence].append(row)
                self._lengths[row] += 1
        self._holders = {occurrence: np.array(rows, np.intp) for occurrence, rows in holders.items()}

    def scores(self, text: str, *, without: int | None = None) -> NDArray[np.float32]:
        """One score from 0 to 1 for each class. `without` is the number of an example to leave out."""
        occurrences = list(_occurrences(text))
        in_common = np.zeros_like(self._lengths)
        for occurrence in occurrences:
            if (rows := self._holders.get(occurrence)) is not None:
                in_common[rows] += 1
        if without is not None:
            in_common[without] = 0
        best = np.zeros(self._class_count, np.float32)
        np.maximum.at(best, self._labels, in_common / np.maximum(self._lengths, max(len(occurrences), 1)))
        return best


def _occurrences(text: str) -> Iterator[tuple[str, int]]:
    """Numbers a word's repeats, so that a second "the" coincides only with another second "the"."""
    for word, count in Counter(text.split()).items():
        for repeat in range(count):
            yield word, repeat
