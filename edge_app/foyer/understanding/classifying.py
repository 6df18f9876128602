"""Finds the meaning of one reading: the answer, its slots, and whether it accounts for the whole question."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import islice

from foyer.core.reply import Candidate
from foyer.core.venue import is_builtin
from foyer.understanding.lexicon import names_of
from foyer.understanding.meaning import Meaning, Reason, Verdict
from foyer.understanding.model_data import OFF_TOPIC, ModelData, Profile, as_pattern
from foyer.understanding.near_miss import rules_out, strangers
from foyer.understanding.ranking import Ranker, Ranking
from foyer.understanding.reader import Reader
from foyer.understanding.reading import Reading, UnknownName
from foyer.understanding.slots import fill_slots
from foyer.understanding.sound_alike import SoundAlike

CANDIDATES = 5
MOST_CHOICES = 3
WORTH_OFFERING = 0.06
SAME_THING = 0.85  # the cosine from which "the swimming pool" is the Pool


class QuestionClassifier:
    def __init__(self, ranker: Ranker, data: ModelData, reader: Reader, likeness: Callable[[str, str], float]) -> None:
        self._ranker = ranker
        self._reader = reader
        self._likeness = likeness
        self._profiles, self._exact = data.profiles, data.exact
        self._labels = {profile.id: label for label, profile in enumerate(data.profiles)}
        self._particular = [label for label, profile in enumerate(data.profiles) if profile.only or profile.needs]
        self._vocabulary = frozenset().union(*(profile.vocabulary for profile in data.profiles))
        self._required_kinds = frozenset().union(*(profile.needs for profile in data.profiles))
        self._sound_alike = SoundAlike(reader.directory.lexicon, data.sounds, reader.language)

    def is_whole(self, meaning: Meaning) -> bool:
        """Whether it can be answered as it stands."""
        return (
            meaning.verdict == "sure" and self._profiles[self._labels[meaning.id or ""]].needs <= meaning.slots.keys()
        )

    def is_an_example(self, reading: Reading) -> bool:
        return " ".join(reading.words) in self._exact

    def classify(self, reading: Reading, barred: Collection[str] = ()) -> Meaning:
        """A misheard or misspelt name is mended where that gives an answer."""
        meaning, label = self._classify(reading, barred)
        kinds = (
            self._profiles[label].takes
            if meaning.verdict == "sure"
            else self._profiles[label].takes | self._required_kinds
        )
        missing = kinds - meaning.slots.keys()
        if self.is_an_example(reading) or not missing or (meaning.unknown_name and not meaning.unknown_name.near):
            return meaning
        # "Slower" is no misheard "shower".
        repair = not reading.signals.voice and self._sound_alike.repair(reading, missing, self._vocabulary)
        if not repair or (self.is_whole(meaning) and not repair.certain):
            return meaning
        repaired, _ = self._classify(self._reader.with_name(reading, repair.span, repair.name), barred)
        if repaired.verdict != "sure":
            return meaning
        return repaired if repair.certain else replace(repaired, verdict="unsure", reason="misheard", choices=())

    def _classify(self, reading: Reading, barred: Collection[str]) -> tuple[Meaning, int]:
        excluded = (
            [label for label in self._particular if rules_out(self._profiles[label], reading)] if reading.names else []
        )
        ranking = self._ranker.rank(reading, [*excluded, *(self._labels[answer_id] for answer_id in barred)])
        exact = self._exact.get(" ".join(reading.words)) if reading.words else OFF_TOPIC
        if exact is None and reading.names:
            exact = self._exact.get(" ".join(as_pattern(reading.words, reading.names)))
        if exact == OFF_TOPIC:
            ranking = Ranking(ranking.order, [0.0], 0)
        elif exact is not None:
            ranking = Ranking([exact, *(label for label in ranking.order if label != exact)], [1.0], 1)
        label, confidence = ranking.order[0], ranking.confidences[0]
        profile = self._profiles[label]
        slots, guessed = fill_slots(reading, profile.takes)
        if ranking.entry is not None and not reading.names and not reading.unknown_names:
            entry = self._reader.venue.lexicon[ranking.entry]
            slots, reading = {entry.kind: entry}, replace(reading, subjects=frozenset([entry]), things=())
        verdict, reason = self._verdict(ranking)
        unknown_name = None if exact is not None else self._unknown_name(reading, profile)
        if unknown_name or (exact is None and verdict != "unknown" and self._is_near_miss(reading, label)):
            verdict, reason = "unknown", "unknown-name"
        elif verdict == "sure" and guessed & profile.needs and not self.is_an_example(reading):
            verdict, reason = "unsure", "low-score"
        ids = (self._profiles[label].id for label in ranking.order)
        chances = [*ranking.confidences, *[0.0] * len(ranking.order)]
        own = ((place, answer_id) for place, answer_id in enumerate(ids) if not is_builtin(answer_id))
        placed = list(islice(own, CANDIDATES))
        meaning = Meaning(
            reading,
            verdict,
            reason,
            None if verdict == "unknown" else profile.id,
            confidence,
            tuple(Candidate(answer_id, round(chances[place], 4)) for place, answer_id in placed),
            profile.topic,
            slots,
            choices=tuple(answer_id for place, answer_id in placed[:MOST_CHOICES] if chances[place] >= WORTH_OFFERING),
            related=tuple(answer_id for place, answer_id in placed if place < ranking.related),
            unknown_name=unknown_name,
            unmet_need=ranking.unmet_need,
        )
        return meaning, label

    def _verdict(self, ranking: Ranking) -> tuple[Verdict, Reason]:
        if ranking.confidences[0] >= self._ranker.thresholds.answer:
            return "sure", "understood"
        if sum(ranking.confidences) >= self._ranker.thresholds.ask_back:
            return "unsure", "low-score"
        return "unknown", "low-score" if ranking.related else "off-topic"

    def _unknown_name(self, reading: Reading, profile: Profile) -> UnknownName | None:
        """A number that no entry has stops any answer. A qualified name stops one that would be about that name."""
        plain = self._reader.language.text.plain
        claimed = {at for value in reading.values for at in value.positions}
        for name in reading.unknown_names:
            if name.near is None:
                if claimed.isdisjoint(name.span):
                    return name
                continue
            about_it = self._reader.requirements.of(profile.id).any_subject or any(
                entry.kind in (*profile.needs, *profile.only) for entry in name.near.entries
            )
            if about_it and not profile.vocabulary.issuperset(reading.stems[at] for at in name.qualifiers):
                known = (plain(other) for entry in name.near.entries for other in names_of(entry))
                if not any(self._likeness(name.written, other) >= SAME_THING for other in known):
                    return name
        return None

    def _is_near_miss(self, reading: Reading, label: int) -> bool:
        things = strangers(reading, self._profiles[label])
        return any(thing.certain or not self._ranker.is_about(thing.name, label) for thing in things[:2])
