"""The vectors of all that stands for a venue's answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foyer.understanding.scorers.general import ANSWER_TEXT, EXAMPLE, Floats

TEXT_SHARE = 0.6  # of the answer's own words in its centre, against its examples' mean


@dataclass(frozen=True)
class Texts:
    """In the order of their answers, each of which has one at least."""

    owners: NDArray[np.intp]
    kinds: NDArray[np.intp]
    vectors: Floats

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, Floats]]) -> "Texts":
        owners, kinds, vectors = zip(*sorted(rows, key=lambda row: row[0]), strict=True)
        return cls(np.array(owners), np.array(kinds), np.array(vectors))

    def starts(self) -> list[int]:
        return [*map(int, np.searchsorted(self.owners, range(self.owners[-1] + 2)))]

    def means(self, kind: int) -> Floats:
        sums = np.zeros((self.owners[-1] + 1, self.vectors.shape[1]), np.float32)
        np.add.at(sums, self.owners[self.kinds == kind], self.vectors[self.kinds == kind])
        return _unit(sums)

    def centres(self) -> Floats:
        return _unit(self.means(EXAMPLE) + TEXT_SHARE * self.means(ANSWER_TEXT))


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return unit
