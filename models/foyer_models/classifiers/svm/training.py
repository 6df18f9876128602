"""Chooses d and C by cross-validation, then trains the SVM and writes its files."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from foyer.understanding.scorers.svm import DESCRIPTION, MODEL, BagOfWords, SvmDescription
from foyer_models.classifiers.svm.export import BagOfWordsSvm
from foyer_models.classifiers.svm.machines import WHOLE_KERNEL_EXAMPLES, Labels, Machines, Matrix
from foyer_models.classifiers.svm.platt import fit_sigmoids

DEGREES = range(2, 7)  # the paper's grid
COST_EXPONENTS = range(-5, 5)
SEARCH_START = (2, 1)  # the gentlest kernel, at the C where margins turn from soft to hard
SEARCH_FOLDS = 3
SEARCH_RIVALS = 200
PLATT_FOLDS = 5  # as in LIBSVM


def train_svm(texts: Sequence[str], labels: Sequence[int], class_count: int, folder: Path) -> NDArray[np.float32]:
    """Writes what `SvmScorer` reads, and returns each text's scores from machines that were trained without it."""
    dictionary = sorted({word for text in texts for word in text.split()})
    counts, classes = count_words(texts, dictionary), np.array(labels, np.intp)
    degree, cost = search(counts, classes, class_count)
    svm, held_out = fit_svm(counts, classes, class_count, degree, cost)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MODEL).write_bytes(svm.to_onnx())
    (folder / DESCRIPTION).write_bytes(msgspec.json.encode(SvmDescription(dictionary, degree, cost)))
    known_elsewhere = counts @ ((counts > 0).sum(axis=0) > 1) / np.maximum(counts.sum(axis=1), 1)
    scores: NDArray[np.float32] = (held_out * known_elsewhere[:, None]).astype(np.float32)
    return scores


def count_words(texts: Sequence[str], dictionary: Sequence[str]) -> sparse.csr_array:
    columns = list(map(BagOfWords(dictionary).columns, map(str.split, texts)))
    starts = np.cumsum([0, *map(len, columns)])
    flat = np.array([column for row in columns for column in row], np.intp)
    counts = sparse.csr_array((np.ones(len(flat)), flat, starts), (len(texts), len(dictionary)))
    counts.sum_duplicates()
    return counts


def fit_svm(
    counts: sparse.csr_array, labels: Labels, class_count: int, degree: int, cost: float
) -> tuple[BagOfWordsSvm, Matrix]:
    """Returns the model and its examples' held-out probabilities."""
    held_out = _held_out(counts, labels, class_count, degree, cost, PLATT_FOLDS)
    sigmoids = fit_sigmoids(held_out, labels)
    return BagOfWordsSvm(Machines(counts, labels, class_count, degree, cost), sigmoids), sigmoids.probabilities(
        held_out
    )


def search(counts: sparse.csr_array, labels: Labels, class_count: int) -> tuple[int, float]:
    """Climbs the paper's grid to the d and C that no neighbouring pair beats, on an even sample of a large venue."""
    places = _places_in_class(labels)
    per_class = np.searchsorted(np.cumsum(np.bincount(places)), WHOLE_KERNEL_EXAMPLES, side="right")
    sample = places < max(int(per_class), SEARCH_FOLDS)
    counts, labels = counts[sample], labels[sample]

    @cache
    def right(point: tuple[int, int]) -> int:
        held_out = _held_out(counts, labels, class_count, point[0], 10.0 ** point[1], SEARCH_FOLDS, SEARCH_RIVALS)
        return int(np.sum(fit_sigmoids(held_out, labels).probabilities(held_out).argmax(axis=1) == labels))

    point = SEARCH_START
    while True:
        d, c = point
        around = [point, (d, c + 1), (d, c - 1), (d + 1, c), (d - 1, c)]  # the first wins a tie
        best = max((pair for pair in around if pair[0] in DEGREES and pair[1] in COST_EXPONENTS), key=right)
        if best == point:
            return d, 10.0**c
        point = best


def _held_out(
    counts: sparse.csr_array,
    labels: Labels,
    class_count: int,
    degree: int,
    cost: float,
    fold_count: int,
    rivals: int | None = None,
) -> Matrix:
    """Each example's decision values from the machines of the other folds, which have their own dictionary and IDF."""
    folds = (_places_in_class(labels) + labels) % fold_count
    decisions = np.full((len(labels), class_count), -1.0)
    for fold in np.unique(folds):
        kept = folds != fold
        if kept.any():
            machines = Machines(counts[kept], labels[kept], class_count, degree, cost, rivals)
            decisions[~kept] = machines.decisions(counts[~kept])
    return decisions


def _places_in_class(labels: Labels) -> Labels:
    """Numbers each class's examples from 0, in a shuffled order that is the same for every build."""
    order = np.lexsort((np.random.default_rng(0).random(len(labels)), labels))
    places = np.empty_like(labels)
    places[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return places
