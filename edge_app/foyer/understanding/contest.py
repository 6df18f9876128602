"""Turns a classifier's scores into the best answer, and the evidence from which the head judges it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from foyer.core.venue import Classifier, is_builtin
from foyer.understanding.scorers.encoder import Scores, TunedScorer

OWN_ADVANTAGE = 0.04  # by which the venue's own answers win over inherited ones
STRONGEST_LOG_ODDS = 8.0


class Scorer(Protocol):
    def scores(self, text: str) -> Scores:
        """One for each answer. The text is in normal form."""
        ...


@dataclass(frozen=True)
class Scale:
    """How to read one classifier's scores."""

    sharpness: float
    off_topic: float  # the score with which "none of these" competes


SCALES: dict[Classifier, Scale] = {"encoder": Scale(16, 0.55), "svm": Scale(8, 0.3), "overlap": Scale(12, 0.5)}


def open_scorer(classifier: Classifier, folder: Path) -> Scorer:
    if classifier == "encoder":
        return TunedScorer(folder)
    if classifier == "svm":
        from foyer.understanding.scorers.svm import SvmScorer

        return SvmScorer(folder)
    from foyer.understanding.scorers.overlap import OverlapScorer

    return OverlapScorer(folder)


@dataclass(frozen=True)
class Contest:
    best: int
    evidence: tuple[float, float]  # the best answer's log odds against all others, and its score
    shares: Scores  # of each answer; what is left of 1 is "none of these"


class Judge:
    def __init__(self, classifier: Classifier, ids: Sequence[str]) -> None:
        self.scale = SCALES[classifier]
        self.own = np.array([not is_builtin(answer_id) for answer_id in ids])
        self.handicap = np.where(self.own, 0, OWN_ADVANTAGE).astype(np.float32)

    def __call__(self, scores: Scores) -> Contest:
        scores = scores - self.handicap
        best = int(scores.argmax())
        odds = np.exp(self.scale.sharpness * (scores - self.scale.off_topic), dtype=np.float64)
        total = odds.sum() + 1
        log_odds = float(np.log(odds[best] / (total - odds[best])))
        evidence = max(-STRONGEST_LOG_ODDS, min(STRONGEST_LOG_ODDS, log_odds)), float(scores[best])
        return Contest(best, evidence, (odds / total).astype(np.float32))
