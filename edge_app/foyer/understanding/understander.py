"""Finds the meaning of typed words, or of a recogniser's N-best list. It looks for danger before anything else."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz.distance.Levenshtein import normalized_similarity

from foyer.core.bundle import Bundle
from foyer.core.encoder import open_encoder
from foyer.core.heard import Heard, Hypothesis
from foyer.language.clauses import Clause
from foyer.understanding.classifying import QuestionClassifier
from foyer.understanding.danger import PLAIN_FROM, Concern, DangerDetector
from foyer.understanding.meaning import Meaning, Verdict
from foyer.understanding.model_data import FOLDER, GENERAL, SHARED_GENERAL, SHARED_TUNED, read_model_data
from foyer.understanding.ranking import HEAD, GeneralRanker, LearntRanker, Ranker
from foyer.understanding.reader import Reader
from foyer.understanding.reading import Reading
from foyer.understanding.scorers.encoder import TunedScorer
from foyer.understanding.scorers.general import GeneralScorer
from foyer.understanding.slots import fill_slots

SHORTEST_PREAMBLE = 5  # words
HYPOTHESES_READ = 6
# Where the best hypothesis has no answer, a close one may. The clearer the speech, the closer it must be.
CLOSE_NATS, DOUBT_NATS = 1.5, 25.0
CLOSE_SPELLING = 0.7
RIVAL_NATS = 1.0  # a hypothesis this close, which names something else, makes the kiosk ask back
# Below this confidence of the recogniser's, each verdict gives way to "I didn't catch that".
HEARD_WELL_ENOUGH: dict[Verdict, float] = {"sure": 0.168, "unsure": 0.301, "unknown": 0.513}
DOUBT_POWER = 1.6  # doubt is the chance of mishearing to this power, so a small chance counts for little
DANGER_NATS, DANGER_HYPOTHESES = 1.0, 3  # hypotheses this close to the best are searched for danger too
DILUTED_TO = 0.05  # a question beside an emergency weakens the signs of it, but seldom below this


class Understander:
    def __init__(self, bundle: Bundle, reader: Reader) -> None:
        self._reader, text = reader, reader.language.text
        data, classifier = read_model_data(bundle, text), bundle.venue.settings.classifier
        self.profiles, self._multilingual = data.profiles, data.multilingual
        learnt = LearntRanker(classifier, bundle.folder / FOLDER, data, text) if f"{FOLDER}/{HEAD}" in bundle else None
        if data.multilingual and f"{SHARED_TUNED}/{HEAD}" in bundle.whole:
            tuned = bundle.shared(SHARED_TUNED, TunedScorer)
            learnt = LearntRanker(classifier, bundle.whole.folder / SHARED_TUNED, data, text, tuned)
        self._general = None  # a format 1 bundle has no general encoder, and finds emergencies among its other answers
        if bundle.manifest.format > 1:
            encoder = bundle.shared(SHARED_GENERAL if data.multilingual else GENERAL, open_encoder)
            self._general = GeneralScorer(bundle.folder / GENERAL, data.profiles, text, encoder)
        self._detector = DangerDetector(bundle.folder / GENERAL, self._general.embed, text) if self._general else None
        self.ranker: Ranker
        if self._general and classifier == "encoder":
            self.ranker = GeneralRanker(self._general, bundle.folder / GENERAL, data, learnt)
        else:
            self.ranker = learnt or LearntRanker(classifier, bundle.path(f"{FOLDER}/{HEAD}").parent, data, text)
        self.classifier = QuestionClassifier(self.ranker, data, reader, self._likeness)
        # The end of a turn is judged by the same meanings that are then answered.
        self._understand_hypothesis = lru_cache(HYPOTHESES_READ)(lambda text: self.interpret(reader.read(text)))

    def understand_text(self, text: str) -> Meaning:
        reading = self._reader.read(text)
        concern = self._concern([" ".join(reading.words)])
        return replace(self.interpret(reading), concern=self._in_context(concern, reading))

    def understand(self, heard: Heard) -> Meaning:
        if heard.kind != "speech":
            return Meaning(Reading(), "noise", "silence" if heard.kind == "silence" else "not-speech")
        close = (
            one for one in heard.hypotheses[:DANGER_HYPOTHESES] if one.score >= heard.hypotheses[0].score - DANGER_NATS
        )
        concern = self._concern([self._reader.language.text.plain(one.text) for one in close])
        meaning = self._as_heard(self._understand_n_best(heard), heard)
        concern = self._in_context(concern, meaning.reading)
        return replace(meaning, concern=concern, parts=tuple(self._as_heard(part, heard) for part in meaning.parts))

    def interpret(self, reading: Reading) -> Meaning:
        """What is ruled out is left out, unless nothing makes sense without it."""
        classify = self.classifier.classify
        if self.classifier.is_an_example(reading):
            return classify(reading)
        if reading.kept is None:
            return replace(self._past_the_preamble(classify(reading)), parts=tuple(map(classify, reading.parts)))
        kept = self.interpret(reading.kept)
        if kept.verdict == "sure" or kept.reason == "unknown-name" or not reading.kept.unclaimed:
            return kept
        refused = (classify(self._reader.part(reading, clause.span)) for clause in reading.clauses if clause.refuses)
        whole = classify(
            reading, barred=[one.id for one in refused if one.id and one.verdict == "sure" and not one.slots]
        )
        return whole if kept.verdict == "unknown" or whole.id == kept.id else kept

    def _past_the_preamble(self, whole: Meaning) -> Meaning:
        """Talk round a question blurs it. The question alone settles it, if all the words point the same way."""
        reading = whole.reading
        asking = [clause.span for clause in reading.clauses if clause.asks]
        if whole.verdict == "sure" or whole.reason in ("unknown-name", "misheard") or len(asking) != 1:
            return whole
        if len(asking[0]) > len(reading.words) - SHORTEST_PREAMBLE or not whole.candidates:
            return whole
        alone = self.classifier.classify(self._reader.part(reading, asking[0]))
        if alone.verdict != "sure" or alone.id != whole.candidates[0].id or alone.reading.signals.points_back:
            return whole
        if not alone.slots and whole.verdict == "unknown":
            return whole
        return replace(
            whole,
            verdict="sure",
            reason=alone.reason,
            id=alone.id,
            confidence=alone.confidence,
            slots={**whole.slots, **alone.slots},
        )

    def _concern(self, texts: Sequence[str]) -> Concern:
        return self._detector.assess(texts) if self._detector else Concern()

    def _in_context(self, concern: Concern, reading: Reading) -> Concern:
        """A bare "stop" or "no, please" is said to the kiosk, whatever else it may resemble."""
        if reading.signals.agrees is not None and concern.danger < PLAIN_FROM:
            return replace(concern, danger=0.0)
        # The multilingual detector raises more false alarms, and an author who wrote these very words saw no danger.
        if self._multilingual and concern.is_doubtful and self.classifier.is_an_example(reading):
            return replace(concern, danger=0.0)
        return self._past_the_question(concern, reading)

    def _past_the_question(self, concern: Concern, reading: Reading) -> Concern:
        """An everyday question before or after "he has collapsed" can hide it from the detector."""
        if concern.urgent or len(reading.clauses) < 2:
            return concern
        for question, *others in (reading.clauses[::-1], reading.clauses):
            if not question.asks:
                continue
            rest = self._concern_of(reading, others)
            if rest.danger >= PLAIN_FROM:
                return rest
            if rest.urgent and concern.danger >= DILUTED_TO and self._stands_alone(reading, question.span):
                return rest
            # So can a remark between them: "There's a fire! I'm in a wheelchair, where is the gym?"
            apart = (self._concern_of(reading, some) for some in (others[1:], others[:-1]) if some)
            plain = next((one for one in apart if one.danger >= PLAIN_FROM), None)
            if plain and self._stands_alone(reading, question.span):
                return plain
        return concern

    def _concern_of(self, reading: Reading, clauses: Sequence[Clause]) -> Concern:
        words = [reading.words[at] for at in sorted(at for clause in clauses for at in clause.span)]
        return (
            Concern()
            if self._reader.language.text.function_words.issuperset(words)
            else self._concern([" ".join(words)])
        )

    def _stands_alone(self, reading: Reading, span: range) -> bool:
        """A question that leans on the rest, as in "The fire alarm test, is it today?", is what makes it harmless."""
        question = self._reader.part(reading, span)
        return not question.signals.points_back and self.classifier.is_whole(self.classifier.classify(question))

    def _likeness(self, one: str, other: str) -> float:
        return float(self._general.embed(one) @ self._general.embed(other)) if self._general else 0.0

    def _as_heard(self, meaning: Meaning, heard: Heard) -> Meaning:
        # Doubt about the words multiplies doubt about their meaning.
        confidence = meaning.confidence ** (1 / max(1 - (1 - heard.confidence) ** DOUBT_POWER, 0.01))
        if meaning.verdict == "sure" and confidence < self.ranker.thresholds.answer:
            meaning = replace(meaning, verdict="unsure", reason="misheard", confidence=confidence)
        if heard.confidence < HEARD_WELL_ENOUGH[meaning.verdict] and meaning.reason != "unknown-name":
            meaning = replace(meaning, verdict="unknown", reason="misheard", id=None)
        return replace(meaning, speaker=heard.speaker)

    def _names_another(self, text: str, meaning: Meaning) -> bool:
        """Such as "iced coffee" for "iced mocha"."""
        if not meaning.slots:
            return False
        named, _ = fill_slots(self._reader.read(text), frozenset(meaning.slots))
        return any(entry != meaning.slots[kind] for kind, entry in named.items() if kind in meaning.slots)

    def _is_a_slip(self, first: Hypothesis, other: Hypothesis) -> bool:
        """Where it differs from a close rival it has no word at all, nor one that the recogniser wrote as a name."""
        language = self._reader.language
        differing = set(language.text.words(first.text)) - set(language.text.words(other.text))
        no_words = (word in first.text and not language.speech.is_word(word) for word in differing)
        return bool(differing) and other.score >= first.score - RIVAL_NATS and all(no_words)

    def _understand_n_best(self, heard: Heard) -> Meaning:
        first, *others = heard.hypotheses[:HYPOTHESES_READ]
        meaning = self._understand_hypothesis(first.text)
        if meaning.verdict == "sure":
            rivals = (one.text for one in others if one.score >= first.score - RIVAL_NATS)
            contested = any(self._names_another(text, meaning) for text in rivals)
            return replace(meaning, verdict="unsure", reason="misheard", choices=()) if contested else meaning
        if meaning.reading.signals.voice:
            return meaning
        least_score = first.score - CLOSE_NATS - DOUBT_NATS * (1 - heard.confidence) ** DOUBT_POWER
        for other in others:
            if other.score >= least_score and normalized_similarity(other.text, first.text) >= CLOSE_SPELLING:
                other_meaning = self._understand_hypothesis(other.text)
                if other_meaning.verdict == "sure":
                    # The visitor may really have named something that the venue lacks.
                    lacked = meaning.reason == "unknown-name" or _swaps_a_thing(meaning.reading, other_meaning.reading)
                    doubtful = lacked and not self._is_a_slip(first, other)
                    return replace(other_meaning, verdict="unsure", reason="misheard") if doubtful else other_meaning
        return meaning


def _swaps_a_thing(first: Reading, other: Reading) -> bool:
    """As "where is the library" does for "where is the laboratory"."""
    things = {first.words[at] for thing in first.things for at in thing.span}
    return not first.names and bool(other.names) and not things.issubset(other.words)
