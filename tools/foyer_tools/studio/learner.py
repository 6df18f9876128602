"""Learns from each label at once, and knows which unlabelled question would teach it the most.

It is a Gaussian process (kernel ridge regression) on sentence vectors. Its Cholesky factor gains a row with each
example, so neither learning one nor forgetting the last needs a new fit.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SHARPNESS = 2.0  # of the kernel: higher lets an example reach fewer questions
LABEL_NOISE = 0.05
NOVELTY_WEIGHT = 0.3  # beside a close contest, how much it counts that no example is like a question
TYPICALITY_WEIGHT = 0.5  # and that other questions are
NEIGHBOURS = 6
MOST_COMPARED = 3000  # questions, among which the neighbours are sought
SPARE_EXAMPLES = 1000
BLOCK = 500  # rows worked on at once

Floats = NDArray[np.float32]


class Learner:
    """Vectors are rows of unit length, and labels count from 0."""

    def __init__(self, questions: Floats) -> None:
        self.questions = questions
        self.count = 0  # of examples
        self.scores = np.zeros((len(questions), 2), np.float32)  # by label: about 1 for a sure yes, 0 for no
        self._novelty = np.ones(len(questions), np.float32)
        self._typicality = _typicality(questions)
        # A row for each example, and spare ones. `_whitener` is the inverse of the Cholesky factor.
        self._examples = np.zeros((0, questions.shape[1]), np.float32)
        self._whitener = np.zeros((0, 0), np.float32)
        self._reach = np.zeros((0, len(questions)), np.float32)
        self._surprise = np.zeros((0, 2), np.float32)

    def learn(self, vectors: Floats, labels: Sequence[int]) -> None:
        self._make_room(self.count + len(labels), max(labels, default=0) + 1)
        for start in range(0, len(labels), BLOCK):
            self._learn_block(vectors[start : start + BLOCK], labels[start : start + BLOCK])

    def forget(self, keep: int) -> None:
        """Keeps only that many of the first examples."""
        if keep < self.count:
            reach = self._reach[keep : self.count]
            self.scores -= reach.T @ self._surprise[keep : self.count]
            self._novelty += np.square(reach).sum(axis=0)
            self.count = keep

    def usefulness(self) -> Floats:
        """For each question, how much its label would teach. Only the order means anything."""
        rows, best = np.arange(len(self.scores)), self.scores.argmax(axis=1)
        others = self.scores.copy()
        others[rows, best] = -np.inf
        margin = self.scores[rows, best] - others.max(axis=1)
        usefulness: Floats = NOVELTY_WEIGHT * self._novelty + TYPICALITY_WEIGHT * self._typicality - margin
        return usefulness

    def score(self, vectors: Floats) -> Floats:
        """As `scores`, for any vectors."""
        return self._whitened(vectors).T @ self._surprise[: self.count]

    def likeness(self, vector: Floats) -> Floats:
        """The cosine with each example."""
        return self._examples[: self.count] @ vector

    def _whitened(self, vectors: Floats) -> Floats:
        return self._whitener[: self.count, : self.count] @ _kernel(self._examples[: self.count], vectors)

    def _learn_block(self, vectors: Floats, labels: Sequence[int]) -> None:
        old, new = slice(self.count), slice(self.count, self.count + len(labels))
        known = self._whitened(vectors).T
        unexplained = _kernel(vectors, vectors) - known @ known.T + LABEL_NOISE * np.eye(len(labels))
        inverse = np.linalg.inv(np.linalg.cholesky(unexplained)).astype(np.float32)
        errors = -known @ self._surprise[old]
        errors[np.arange(len(labels)), labels] += 1
        self._examples[new] = vectors
        self._whitener[new, old], self._whitener[new, new] = -inverse @ known @ self._whitener[old, old], inverse
        self._whitener[old, new] = 0
        self._reach[new] = inverse @ (_kernel(vectors, self.questions) - known @ self._reach[old])
        self._surprise[new] = inverse @ errors
        self.scores += np.dot(self._reach[new].T, self._surprise[new])
        self._novelty -= np.square(self._reach[new]).sum(axis=0)
        self.count = new.stop

    def _make_room(self, examples: int, labels: int) -> None:
        if examples > len(self._examples):
            rows = examples + SPARE_EXAMPLES
            self._whitener = _enlarged(self._whitener, rows, rows)
            self._examples, self._reach, self._surprise = (
                _enlarged(table, rows, table.shape[1]) for table in (self._examples, self._reach, self._surprise)
            )
        if labels > self.scores.shape[1]:
            self.scores, self._surprise = (
                _enlarged(table, len(table), labels) for table in (self.scores, self._surprise)
            )


def _kernel(ours: Floats, theirs: Floats) -> Floats:
    return np.exp(np.float32(SHARPNESS) * (ours @ theirs.T - np.float32(1)))


def _enlarged(table: Floats, rows: int, columns: int) -> Floats:
    larger = np.zeros((rows, columns), np.float32)
    larger[: table.shape[0], : table.shape[1]] = table
    return larger


def _typicality(questions: Floats) -> Floats:
    """The mean cosine with a few neighbours, after the nearest, which may be the question itself."""
    typicality = np.zeros(len(questions), np.float32)
    sample = questions[np.random.default_rng(0).permutation(len(questions))[:MOST_COMPARED]]
    for start in range(0, len(questions), BLOCK):
        nearest = np.sort(questions[start : start + BLOCK] @ sample.T)[:, -NEIGHBOURS - 1 : -1]
        typicality[start : start + BLOCK] = nearest.sum(axis=1) / NEIGHBOURS
    return typicality
