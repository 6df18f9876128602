"""Reads a question, or a recogniser's N-best list, and decides whether the venue can answer it."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from rapidfuzz.distance.Levenshtein import normalized_similarity

from foyer.core.bundle import Bundle
from foyer.core.heard import Heard
from foyer.core.inference import open_model
from foyer.core.reply import Candidate
from foyer.understanding.contest import Contest, Judge, open_scorer
from foyer.understanding.meaning import Meaning, Reason, Verdict
from foyer.understanding.model_data import FOLDER, HEAD, OFF_TOPIC, as_pattern, read_model_data, tagged
from foyer.understanding.near_miss import rules_out, strangers
from foyer.understanding.reader import Reader
from foyer.understanding.reading import Reading
from foyer.understanding.scorers.encoder import Scores
from foyer.understanding.slots import fill_slots
from foyer.understanding.sound_alike import SoundAlike

CANDIDATES = 5
RELATED = 0.36  # a thing that scores this for an answer on its own is another word for its subject
RULED_OUT = -1.0

HYPOTHESES_READ = 6
# Where the best hypothesis has no answer, a close one may. The clearer the speech, the closer it must be.
CLOSE_NATS, DOUBT_NATS = 1.5, 25.0
CLOSE_SPELLING = 0.7
# Below this confidence of the recogniser's, each verdict gives way to "I didn't catch that".
HEARD_WELL_ENOUGH: dict[Verdict, float] = {"sure": 0.168, "unsure": 0.301, "unknown": 0.513}
DOUBT_POWER = 1.6  # doubt is the chance of mishearing to this power, so a small chance counts for little


class Understander:
    def __init__(self, bundle: Bundle, reader: Reader) -> None:
        self._reader, self._text = reader, reader.language.text
        data = read_model_data(bundle, self._text)
        classifier = bundle.venue.settings.classifier
        self.profiles = data.profiles
        self.thresholds = data.thresholds
        self.scorer = open_scorer(classifier, bundle.folder / FOLDER)
        self._exact = data.exact
        self._head = open_model(bundle.path(HEAD))
        self._judge = Judge(classifier, [profile.id for profile in self.profiles])
        self._own = np.flatnonzero(self._judge.own)
        self._needs: dict[str | None, frozenset[str]] = {profile.id: profile.needs for profile in self.profiles}
        self._narrow = [label for label, profile in enumerate(self.profiles) if profile.only]
        self._vocabulary = frozenset().union(*(profile.vocabulary for profile in self.profiles))
        self._sound_alike = SoundAlike(reader.directory.lexicon, data.sounds, reader.language)
        # The end of a turn is judged by the same readings that are then answered.
        self._understand_hypothesis = lru_cache(HYPOTHESES_READ)(self.understand_text)

    def understand(self, heard: Heard) -> Meaning:
        if heard.kind != "speech":
            return Meaning(Reading(), "noise", "silence" if heard.kind == "silence" else "not-speech")
        meaning = self._understand_n_best(heard)
        # Doubt about the words multiplies doubt about their meaning.
        confidence = meaning.confidence ** (1 / max(1 - (1 - heard.confidence) ** DOUBT_POWER, 0.01))
        if meaning.verdict == "sure" and confidence < self.thresholds.answer:
            meaning = replace(meaning, verdict="unsure", reason="misheard", confidence=confidence)
        if heard.confidence < HEARD_WELL_ENOUGH[meaning.verdict] and meaning.reason != "unknown-name":
            meaning = replace(meaning, verdict="unknown", reason="misheard", id=None)
        return replace(meaning, speaker=heard.speaker)

    def _understand_n_best(self, heard: Heard) -> Meaning:
        first, *others = heard.hypotheses[:HYPOTHESES_READ]
        meaning = self._understand_hypothesis(first.text)
        if meaning.verdict == "sure":
            return meaning
        least_score = first.score - CLOSE_NATS - DOUBT_NATS * (1 - heard.confidence) ** DOUBT_POWER
        for other in others:
            if other.score >= least_score and normalized_similarity(other.text, first.text) >= CLOSE_SPELLING:
                other_meaning = self._understand_hypothesis(other.text)
                if other_meaning.verdict == "sure":
                    # The visitor may really have named something that the venue lacks.
                    doubtful = meaning.reason == "unknown-name"
                    return replace(other_meaning, verdict="unsure", reason="misheard") if doubtful else other_meaning
        return meaning

    def is_whole(self, meaning: Meaning) -> bool:
        """Whether it can be answered as it stands."""
        return meaning.verdict == "sure" and self._needs[meaning.id] <= meaning.slots.keys()

    def understand_text(self, text: str) -> Meaning:
        reading = self._reader.read(text)
        meaning, label = self._classify(reading)
        missing = self.profiles[label].takes - meaning.slots.keys()
        if " ".join(reading.words) in self._exact or not missing:
            return meaning
        repair = self._sound_alike.repair(reading, missing, self._vocabulary)
        if not repair or (self.is_whole(meaning) and not repair.certain):
            return meaning
        repaired, _ = self._classify(self._reader.with_name(reading, repair.span, repair.name))
        if repaired.verdict != "sure":
            return meaning
        return repaired if repair.certain else replace(repaired, verdict="unsure", reason="misheard")

    def _classify(self, reading: Reading) -> tuple[Meaning, int]:
        question, mentions = reading.words, reading.names
        scores = self.scorer.scores(tagged(question, mentions, self._text))
        excluded = [label for label in self._narrow if rules_out(self.profiles[label], mentions)] if mentions else []
        scores[excluded] = RULED_OUT
        exact = self._exact.get(" ".join(question)) if question else OFF_TOPIC
        if exact is None and mentions:
            exact = self._exact.get(" ".join(as_pattern(question, mentions)))
        contest = self._judge(scores)
        if exact is None:
            label, confidence = contest.best, self._confidence(contest)
        else:
            label, confidence = (contest.best, 0.0) if exact == OFF_TOPIC else (exact, 1.0)
        profile = self.profiles[label]
        slots, guessed = fill_slots(reading, profile.takes)
        verdict, reason = self._verdict(confidence, contest)
        if exact is None and verdict != "unknown" and self._is_near_miss(reading, label):
            verdict, reason = "unknown", "unknown-name"
        elif verdict == "sure" and guessed & profile.needs and " ".join(question) not in self._exact:
            verdict, reason = "unsure", "low-score"
        answer_id = None if verdict == "unknown" else profile.id
        candidates = self._candidates(contest.shares, label, confidence)
        return Meaning(reading, verdict, reason, answer_id, confidence, candidates, profile.topic, slots), label

    def _confidence(self, contest: Contest) -> float:
        return float(self._head.run(["probabilities"], {"evidence": np.array([contest.evidence], np.float32)})[0][0, 1])

    def _verdict(self, confidence: float, contest: Contest) -> tuple[Verdict, Reason]:
        if confidence >= self.thresholds.answer:
            return "sure", "understood"
        if confidence >= self.thresholds.ask_back:
            return "unsure", "low-score"
        _, score = contest.evidence
        return "unknown", "low-score" if confidence and score > self._judge.scale.off_topic else "off-topic"

    def _is_near_miss(self, reading: Reading, label: int) -> bool:
        things = strangers(reading, self.profiles[label])
        return any(thing.certain or self.scorer.scores(thing.name)[label] < RELATED for thing in things[:2])

    def _candidates(self, shares: Scores, label: int, confidence: float) -> tuple[Candidate, ...]:
        """The chosen answer has the head's confidence, and the others share what is left."""
        rest = shares * min(1.0, (1 - confidence) / max(1 - float(shares[label]), 1e-9))
        rest[label] = max(confidence, float(rest.max()))
        order = np.lexsort((-shares[self._own], self._own != label))[:CANDIDATES]
        return tuple(Candidate(self.profiles[own].id, round(float(rest[own]), 4)) for own in self._own[order].tolist())
