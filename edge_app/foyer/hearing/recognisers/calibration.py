"""Turns an engine's own scores into the probabilities that the rest of Foyer works with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foyer.core.heard import Hypothesis


@dataclass(frozen=True)
class Calibration:
    """A rising line in log odds, from an engine's own certainty to its chance of being right.

    `benchmarks/confidence.py` fits one: run it with `Calibration(1, 0)`.
    """

    slope: float
    intercept: float

    def probability(self, certainty: float) -> float:
        certainty = min(1.0, max(0.0, certainty))
        right = math.exp(self.intercept) * math.pow(certainty, self.slope)
        return right / (right + math.pow(1 - certainty, self.slope))


def as_hypotheses(scored: Sequence[tuple[str, float]]) -> tuple[Hypothesis, ...]:
    """From texts with scores in nats, of which only the differences count."""
    total = float(np.logaddexp.reduce([score for _, score in scored]))
    return tuple(Hypothesis(text, score - total) for text, score in scored)
