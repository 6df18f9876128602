"""Fits the head that says how likely the best answer is to be right, and sets the venue's thresholds on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from foyer.understanding.contest import Scale
from foyer.understanding.model_data import OFF_TOPIC, Thresholds

PRIOR_EXAMPLES = 80  # how many trials the untrained belief is worth; a tiny venue has little else
OFF_TOPIC_SHARE = 0.15  # of what a kiosk is taken to hear
ANSWER_FROM = 0.66
ASK_BACK_FROM = 0.3
MOST_WRONG = 0.035  # of questions
MOST_OFF_TOPIC_ANSWERED = 0.05
MOST_OFF_TOPIC_ASKED_BACK = 0.15
STRICTEST = 0.9
# Where caution costs next to no right answers, the threshold rises this far as well.
CHEAP_SHARE, CHEAP_UP_TO = 0.006, 0.8


@dataclass(frozen=True)
class Trial:
    """How a classifier did on an example that it had not seen."""

    label: int
    best: int
    evidence: tuple[float, float]


def fit_head(trials: Sequence[Trial], scale: Scale) -> LogisticRegression:
    log_odds = np.tile(np.linspace(-4, 6, 11), 3)
    scores = scale.off_topic + (log_odds + np.repeat([0, 2, 4], 11)) / scale.sharpness
    belief = expit(log_odds)
    prior = np.column_stack([log_odds, scores])
    off_topic = sum(trial.label == OFF_TOPIC for trial in trials)
    off_topic_weight = min(1.0, OFF_TOPIC_SHARE * (len(trials) - off_topic) / max(off_topic, 1))
    evidence = np.vstack([prior, prior, *(trial.evidence for trial in trials)])
    right = [*[1] * len(prior), *[0] * len(prior), *(int(trial.label == trial.best) for trial in trials)]
    weights = np.concatenate([belief, 1 - belief]) * PRIOR_EXAMPLES / len(prior)
    weights = np.append(weights, [off_topic_weight if trial.label == OFF_TOPIC else 1.0 for trial in trials])
    return LogisticRegression(C=10).fit(evidence, right, sample_weight=weights)


def set_thresholds(head: LogisticRegression, trials: Sequence[Trial]) -> Thresholds:
    """As low as they can be while wrong answers, and answers to off-topic remarks, stay rare."""
    confidence = head.predict_proba([trial.evidence for trial in trials])[:, 1] if trials else np.zeros(0)
    off_topic = np.array([trial.label == OFF_TOPIC for trial in trials], bool)
    wrong = np.array([trial.label != trial.best for trial in trials], bool) & ~off_topic

    def keeping_out(mistakes: NDArray[np.bool_], allowed: float) -> float:
        """The least threshold that at most `allowed` of the mistakes reach."""
        worst_first = np.sort(confidence[mistakes])[::-1]
        return float(np.nextafter(worst_first[int(allowed)], 1)) if len(worst_first) > int(allowed) else 0.0

    right = np.sort(confidence[~wrong & ~off_topic & (confidence >= ANSWER_FROM)])
    cheap = int(CHEAP_SHARE * len(right))
    answer = max(
        ANSWER_FROM,
        min(float(right[cheap]), CHEAP_UP_TO) if cheap else 0.0,
        keeping_out(wrong, MOST_WRONG * (~off_topic).sum()),
        keeping_out(off_topic, MOST_OFF_TOPIC_ANSWERED * off_topic.sum()),
    )
    ask_back = max(ASK_BACK_FROM, keeping_out(off_topic, MOST_OFF_TOPIC_ASKED_BACK * off_topic.sum()))
    return Thresholds(min(answer, STRICTEST), min(ask_back, ANSWER_FROM))
