"""August's memory-based learner (Lindberg and Gustafson, 2000): TiMBL's IB1 over a fixed-length view of a question."""

from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from foyer.understanding.lexicon import Lexicon

LEXICAL_ITEMS = 7
NO_ITEM = "="
SAME_DISTANCE = 1e-12  # equal sums of weights can differ by their rounding

Label = TypeVar("Label", bound=Hashable)
Vector = tuple[str, ...]


class Features:
    """The paper's vector: the first seven lexical items, a bit for each kind in the lexicon, and the count of items."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._kinds = sorted({entry.kind for entry in lexicon.entries})

    def __call__(self, text: str) -> Vector:
        """The text is in normal form."""
        items = text.split()
        tags = set[str]()
        for mention in reversed(self._lexicon.find(items)):  # a name of several words is one item
            items[mention.start : mention.end] = ["_".join(items[mention.start : mention.end])]
            tags.update(entry.kind for entry in mention.entries)
        first = [*items, *[NO_ITEM] * LEXICAL_ITEMS][:LEXICAL_ITEMS]
        return (*first, *("1" if kind in tags else "0" for kind in self._kinds), str(len(items)))


class Memory(Generic[Label]):
    """Keeps every example, and gives a vector the label of the nearest ones.

    The distance is the summed gain ratio of the features that differ. These are TiMBL's defaults.
    """

    def __init__(self) -> None:
        self._value_codes: dict[str, int] = {}
        self._label_codes: dict[Label, int] = {}
        self._examples: list[list[int]] = []  # the features' codes, then the label's
        self._tables: _Tables | None = None

    def learn(self, vector: Sequence[str], label: Label) -> None:
        """Counts from the next call of `classify` on."""
        codes = [self._value_codes.setdefault(value, len(self._value_codes)) for value in vector]
        self._examples.append([*codes, self._label_codes.setdefault(label, len(self._label_codes))])
        self._tables = None

    @property
    def weights(self) -> NDArray[np.float64]:
        return self._current_tables().weights

    def classify(self, vector: Sequence[str]) -> Label:
        """The label with most votes among the examples at the least distance.

        The examples at the next distance settle a tie. Failing that, the commonest label wins, then the first learnt.
        """
        tables = self._current_tables()
        differs = tables.features != np.array([self._value_codes.get(value, -1) for value in vector])[:, None]
        distances = tables.weights @ differs
        nearest = distances <= distances.min() + SAME_DISTANCE
        identical = ~differs.any(axis=0)  # these come first even where a feature that differs weighs nothing
        leaders = tables.leaders(identical if identical.any() else nearest)
        if len(leaders) > 1 and not nearest.all():
            wider = tables.leaders(distances <= distances[~nearest].min() + SAME_DISTANCE)
            leaders = wider if len(wider) == 1 else leaders
        return list(self._label_codes)[int(leaders[tables.frequencies[leaders].argmax()])]

    def _current_tables(self) -> "_Tables":
        if not self._examples:
            raise ValueError("the memory has no examples yet")
        if self._tables is None:
            self._tables = _Tables(np.array(self._examples).T.copy())
        return self._tables


class _Tables:
    """The examples as arrays, with what has to be counted again when one is added."""

    def __init__(self, columns: NDArray[np.int64]) -> None:
        self.features, self.labels = columns[:-1], columns[-1]
        self.frequencies = np.bincount(self.labels)
        self.weights = np.array([_gain_ratio(feature, self.labels) for feature in self.features])

    def leaders(self, voters: NDArray[np.bool_]) -> NDArray[np.intp]:
        votes = np.bincount(self.labels[voters])
        return np.flatnonzero(votes == votes.max())


def _gain_ratio(feature: NDArray[np.int64], labels: NDArray[np.int64]) -> float:
    split = _entropy(feature)
    gain = split + _entropy(labels) - _entropy(feature * (labels.max() + 1) + labels)
    return gain / split if gain > SAME_DISTANCE else 0.0


def _entropy(values: NDArray[np.int64]) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float(-shares @ np.log2(shares))
