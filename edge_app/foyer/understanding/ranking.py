"""Ranks a venue's answers for one reading, each with the probability that it is the right one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from foyer.core.inference import open_model
from foyer.core.venue import Classifier
from foyer.language.text import TextRules
from foyer.understanding.contest import Judge, Scorer, open_scorer
from foyer.understanding.evidence import evidence, kinds_named, lacks_its_name
from foyer.understanding.model_data import ModelData, Thresholds, tagged
from foyer.understanding.odds import between
from foyer.understanding.reading import Reading
from foyer.understanding.scorers.general import Floats, GeneralScorer, Match

HEAD, CONFIDENCE = "head.onnx", "confidence.onnx"
RULED_OUT = -1.0
WEIGHED = 3  # answers, by their scores
WITHIN = 0.25  # of the best score; an answer further behind is not weighed
RELATED_FROM = 0.45  # the general score at which an answer is worth suggesting
RELATED_THING = 0.36  # a thing that scores this for an answer on its own is another word for its subject
RECOGNISED_FROM = 0.6  # the probability of a need
TUNED_SHARE, TUNED_SHARE_OF_ODDS = 0.5, 0.85  # of the scores that order the answers, and of their confidence
FOR_ANOTHER_KIND = 0.15  # off the score of the way to a ward, when a clinic is named


@dataclass(frozen=True)
class Ranking:
    order: list[int]  # every label, best first
    confidences: list[float]  # of the first few
    related: int  # how many of them have anything to do with the question
    unmet_need: str = ""  # what it is about, where the library knows and no answer settles it
    entry: int | None = None  # in the lexicon: the one that the best answer is wanted for, though it was not named


class Ranker(Protocol):
    thresholds: Thresholds

    def rank(self, reading: Reading, excluded: Sequence[int]) -> Ranking: ...

    def is_about(self, thing: str, label: int) -> bool:
        """Whether a word that the answer lacks may be another for its subject."""
        ...


class LearntRanker:
    """A classifier that was trained on the venue alone, with a head that was fitted on held-out examples."""

    def __init__(
        self, classifier: Classifier, folder: Path, data: ModelData, text: TextRules, scorer: Scorer | None = None
    ) -> None:
        self.scorer = scorer or open_scorer(classifier, folder)
        self.thresholds = data.thresholds
        self._text = text
        self._head = open_model(folder / HEAD)
        self._judge = Judge(classifier, [profile.id for profile in data.profiles])

    def rank(self, reading: Reading, excluded: Sequence[int]) -> Ranking:
        scores, chances = self.weigh(reading, excluded)
        order = np.argsort(-scores, kind="stable").tolist()
        related = int((scores[order[:WEIGHED]] > self._judge.scale.off_topic - 0.1).sum())
        return Ranking(order, chances[order[:WEIGHED]].tolist(), related)

    def weigh(self, reading: Reading, excluded: Sequence[int]) -> tuple[Floats, Floats]:
        """Each answer's score and probability. The best has the head's, and the others share what is left."""
        scores = self.scorer.scores(tagged(reading.words, reading.names, self._text))
        scores[list(excluded)] = RULED_OUT
        contest = self._judge(scores)
        best = float(self._head.run(["probabilities"], {"evidence": np.array([contest.evidence], np.float32)})[0][0, 1])
        chances = contest.shares * min(1.0, (1 - best) / max(1 - float(contest.shares[contest.best]), 1e-9))
        chances[contest.best] = best
        return scores - self._judge.handicap, chances.clip(max=best)

    def is_about(self, thing: str, label: int) -> bool:
        return bool(self.scorer.scores(thing)[label] >= RELATED_THING)


class GeneralRanker:
    """Needs no examples to hold out. An encoder that was tuned on a venue's many examples may give a second opinion."""

    def __init__(self, scorer: GeneralScorer, folder: Path, data: ModelData, tuned: LearntRanker | None) -> None:
        self.thresholds = data.thresholds
        self.scorer = scorer
        self._tuned = tuned
        self._profiles = data.profiles
        self._multilingual = data.multilingual
        self._by_name = [label for label, profile in enumerate(data.profiles) if profile.needs]
        self._confidence = open_model(folder / CONFIDENCE)
        self._handicap = Judge("encoder", [profile.id for profile in data.profiles]).handicap

    def rank(self, reading: Reading, excluded: Sequence[int]) -> Ranking:
        match = self.scorer.match(reading)
        second = self._tuned.weigh(reading, excluded) if self._tuned else None
        order, signs = self.shortlist(reading, match, excluded, second[0] if second else None)
        chances = self._confidence.run(["probabilities"], {"evidence": np.array(signs, np.float32)})[0][:, 1]
        if second:
            chances = between(chances, second[1][order[: len(chances)]], TUNED_SHARE_OF_ODDS)
        chances /= max(1.0, float(chances.sum()))
        ranked = np.argsort(-chances, kind="stable").tolist()
        # When unsure, the multilingual model's odds order answers worse than its scores do.
        if self._multilingual and chances.max() < self.thresholds.answer:
            ranked, chances = sorted(ranked), np.sort(chances)[::-1]
        order[: len(ranked)] = [order[place] for place in ranked]
        related = sum(match.scores[label] >= RELATED_FROM for label in order[: len(ranked)] if label not in excluded)
        return Ranking(order, chances[ranked].tolist(), int(related), *self._need(match, order[0]))

    def shortlist(
        self, reading: Reading, match: Match, excluded: Sequence[int], tuned_scores: Floats | None = None
    ) -> tuple[list[int], list[list[float]]]:
        """Every label, best first, and the evidence for the first few."""
        scores = match.scores - self._handicap
        if tuned_scores is not None:  # it orders the answers, and leaves the best score where it was
            blended = (1 - TUNED_SHARE) * scores + TUNED_SHARE * tuned_scores
            scores = blended - blended.max() + scores[blended.argmax()]
        if kinds := kinds_named(reading):
            scores[[at for at in self._by_name if lacks_its_name(self._profiles[at], kinds)]] -= FOR_ANOTHER_KIND
        scores[list(excluded)] = RULED_OUT
        order: list[int] = np.argsort(-scores, kind="stable").tolist()
        weighed = [label for label in order[:WEIGHED] if scores[label] >= scores[order[0]] - WITHIN]
        return order, [evidence(self.scorer, reading, match, scores, label, self._profiles[label]) for label in weighed]

    def is_about(self, thing: str, label: int) -> bool:
        return True  # the evidence has already weighed such words

    def _need(self, match: Match, best: int) -> tuple[str, int | None]:
        index, need = self.scorer.index, int(match.needs[0].argmax())
        if match.needs[0][need] < RECOGNISED_FROM:
            return "", None
        entries = (link.entry for link in index.links if (link.need, link.label) == (need, best))
        entry = next((one for one in entries if one is not None), None)
        return index.abouts[need] if self.scorer.unmet[need] > 0.8 else "", entry
