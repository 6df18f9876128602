"""Platt's sigmoid from a machine's decision value to a probability, fitted as LIBSVM fits it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from foyer_models.classifiers.svm.machines import Labels, Matrix

FEWEST_EXAMPLES = 3  # a class with fewer has too few held-out values for a sigmoid of its own
NEWTON_STEPS = 100
TOLERANCE = 1e-5


@dataclass(frozen=True)
class Sigmoids:
    """One for each class."""

    slopes: Matrix
    offsets: Matrix

    def probabilities(self, decisions: Matrix) -> Matrix:
        probabilities: Matrix = expit(decisions * self.slopes + self.offsets)
        return probabilities


def fit_sigmoids(held_out: Matrix, labels: Labels) -> Sigmoids:
    """A class whose held-out values teach nothing borrows the others' median sigmoid, so that it can still win."""
    class_count = held_out.shape[1]
    slopes, offsets = np.array([_fit(held_out[:, label], labels == label) for label in range(class_count)]).T
    examples = np.bincount(labels, minlength=class_count)
    sound = (examples >= FEWEST_EXAMPLES) & (slopes > 0)
    if sound.any():
        borrowed = np.median(slopes[sound]), np.median(offsets[sound])
    else:  # all that is known is that training put each example on its margin
        own = (labels[:, None] == np.arange(class_count)).ravel()
        borrowed = _fit(np.where(own, 1.0, -1.0), own)
    slopes[~sound], offsets[~sound] = borrowed
    slopes[examples == 0], offsets[examples == 0] = 0, -np.inf
    return Sigmoids(slopes, offsets)


def _fit(decisions: Matrix, own: np.ndarray) -> tuple[float, float]:
    """Newton's method with step halving, towards Platt's softened targets."""
    positives, negatives = np.count_nonzero(own), np.count_nonzero(~own)
    targets = np.where(own, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    centre, spread = decisions.mean(), decisions.std() or 1.0  # a small C leaves the values almost equal
    inputs = np.stack([(decisions - centre) / spread, np.ones(len(own))])

    def loss(weights: Matrix) -> float:
        logits = weights @ inputs
        return float(np.logaddexp(0, logits).sum() - targets @ logits)

    weights = np.array([0, np.log((positives + 1) / (negatives + 1))])
    current = loss(weights)
    for _ in range(NEWTON_STEPS):
        fitted = expit(weights @ inputs)
        gradient = inputs @ (fitted - targets)
        if np.abs(gradient).max() < TOLERANCE:
            break
        step = np.linalg.solve((inputs * (fitted * (1 - fitted))) @ inputs.T + 1e-12 * np.eye(2), gradient)
        while (tried := loss(weights - step)) > current:
            step /= 2
        weights, current = weights - step, tried
    return weights[0] / spread, weights[1] - weights[0] * centre / spread
