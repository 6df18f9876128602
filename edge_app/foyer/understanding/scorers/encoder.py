"""Scores answers with the encoder that was tuned on the venue, and with the question's words."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from foyer.core.encoder import open_encoder
from foyer.core.held_files import mmap_mode

DIRECTIONS = "directions.npy"
EXAMPLES = "examples.npy"
WORDS = "words.json"
SHORTLIST = 8  # answers whose examples are looked at one by one
NEAREST_SHARE = 0.4
WORDS_SHARE = 0.08

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class WordIndex:
    """TF-IDF, by term, so that its size follows the venue's and not the product of answers and words."""

    terms: dict[str, int]
    rarity: list[float]
    starts: list[int]  # of each term's run in `labels` and `weights`
    labels: list[int]
    weights: list[float]
    example_starts: list[int]  # of each answer's run of example vectors


def terms(text: str) -> Counter[str]:
    words = text.split()
    return Counter([*words, *map(" ".join, pairwise(words))])


class TunedScorer:
    def __init__(self, folder: Path) -> None:
        self.encoder = open_encoder(folder)
        self._directions = np.load(folder / DIRECTIONS, allow_pickle=False)
        self._examples = np.asarray(np.load(folder / EXAMPLES, mmap_mode=mmap_mode(), allow_pickle=False))
        index = msgspec.json.decode((folder / WORDS).read_bytes(), type=WordIndex)
        self._terms, self._rarity, self._starts = index.terms, index.rarity, index.starts
        self._example_starts = index.example_starts
        self._labels, self._weights = np.array(index.labels, np.intp), np.array(index.weights, np.float32)

    def scores(self, text: str) -> Scores:
        """For each answer, about the cosine between it and the text."""
        vector = self.encoder.embed(text)
        scores: Scores = self._directions @ vector
        for label in np.argsort(-scores)[:SHORTLIST].tolist():
            examples = self._examples[self._example_starts[label] : self._example_starts[label + 1]]
            scores[label] += NEAREST_SHARE * ((examples @ vector).max() - scores[label])
        return scores + WORDS_SHARE * self._word_scores(text)

    def _word_scores(self, text: str) -> Scores:
        scores = np.zeros(len(self._directions), np.float32)
        length = 1e-9
        for term, count in terms(text).items():
            if (number := self._terms.get(term)) is not None:
                run = slice(self._starts[number], self._starts[number + 1])
                scores[self._labels[run]] += count * self._rarity[number] * self._weights[run]
                length += (count * self._rarity[number]) ** 2
        return scores / np.float32(length**0.5)
