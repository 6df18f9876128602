"""Moonshine's N-best list, and the choice between what the venue expects and what was plainly said."""

import math
import weakref
from pathlib import Path
from threading import Event
from typing import ClassVar

import msgspec
from rapidfuzz.distance import Levenshtein

from foyer.core.heard import AgeGroup
from foyer.core.samples import Samples
from foyer.hearing.phrase_table import Phrases
from foyer.hearing.recognisers.calibration import Calibration, as_hypotheses
from foyer.hearing.recognisers.interface import Effort, Transcript
from foyer.hearing.recognisers.moonshine.age import AgeModel
from foyer.hearing.recognisers.moonshine.beam import BeamSearch, Decoding, Decodings
from foyer.hearing.recognisers.moonshine.model import Encoded, Matrix, Moonshine
from foyer.hearing.recognisers.moonshine.spellings import Spellings
from foyer.hearing.recognisers.moonshine.steering import Steering, Strength

PHRASES = "phrases.json"
STRENGTH = "strength.json"
VIEWS: dict[Effort, int] = {"full": 2, "reduced": 1}
BEAMS: dict[Effort, int] = {"full": 6, "reduced": 3}
MOST_HYPOTHESES = 6
LIKENESS = 0.55
NOT_SPEECH = 0.55  # the decoder's probability of ending before the first word
SHORTEST_LETTERS = 6
# Fitted by benchmarks/confidence.py for the tiny model at full effort, on 232 transcripts of simulated visitors: the
# starter venue, with benchmarks/museum/tests.csv. The base model and reduced effort borrow it.
CALIBRATION = Calibration(slope=0.85, intercept=-0.67)

# In nats for each letter.
EXPECTED_NATS = 0.1  # a decoding that the steering penalises by less than this is a phrase of the venue's
ALLOWANCE, SET_PHRASE_ALLOWANCE = 0.05, 0.45
DOUBT_ALLOWANCE = 3.0  # times the unsteered decoding's own misfit


class MoonshineRecogniser:
    FORMAT: ClassVar[int] = 1

    def __init__(self, folder: Path) -> None:
        self._model = Moonshine(folder)
        self._age = AgeModel(folder)
        phrases = msgspec.json.decode((folder / PHRASES).read_bytes(), type=Phrases)
        strength = msgspec.json.decode((folder / STRENGTH).read_bytes(), type=Strength)
        self._decoder = Decoder(self._model, Spellings(self._model.pieces), Steering(phrases, strength))
        self._last_voice: tuple[weakref.ref[Samples], Matrix] | None = None  # weak, so that no sound outlasts a visit

    def transcribe(self, sound: Samples, effort: Effort, cancelled: Event) -> Transcript:
        if cancelled.is_set():
            return Transcript(())
        encoded = self._model.encode(sound, VIEWS[effort])
        self._last_voice = weakref.ref(sound), encoded.voice
        return self._decoder.decode(encoded, effort, cancelled)

    def age_group(self, sound: Samples) -> AgeGroup:
        last = self._last_voice
        voice = last[1] if last and last[0]() is sound else self._model.encode(sound, view_count=1).voice
        return self._age.age_group(sound, voice)


class Decoder:
    """Reads encoded sound with one strength of steering."""

    def __init__(self, model: Moonshine, spellings: Spellings, steering: Steering) -> None:
        self._model = model
        self._spellings = spellings
        self._steering = steering
        self._search = BeamSearch(spellings, steering)

    def decode(self, encoded: Encoded, effort: Effort, cancelled: Event) -> Transcript:
        decodings = self._search.search(self._model.tree(encoded), encoded.seconds, BEAMS[effort], cancelled)
        free = decodings.unsteered
        # Among finished decodings, favour the one that has most of the unsteered decoding's letters.
        weight = LIKENESS * self._steering.strength.coverage
        steered = [(one, score + weight * (one.length - _difference(one, free))) for one, score in decodings.steered]
        steered = [(one, score) for one, score in steered if one.words]
        steered.sort(key=lambda scored: -scored[1])
        if free.has_ended and free.words and (not steered or _is_forced(steered[0][0], free)):
            steered = [(free, free.sound)]
        if not steered or decodings.nothing >= NOT_SPEECH:
            return Transcript(())
        best = steered[0][0]
        hypotheses = as_hypotheses(
            [(self._spellings.text(one.tokens), score) for one, score in steered[:MOST_HYPOTHESES]]
        )
        confidence = CALIBRATION.probability(_certainty(best, decodings))
        return Transcript(hypotheses, confidence, self._steering.outlook(best.state).goes_on)


def _difference(decoding: Decoding, other: Decoding) -> int:
    return Levenshtein.distance("".join(decoding.words), "".join(other.words))


def _fit(decoding: Decoding) -> float:
    """Nats for each letter: near 0 for clear speech, and below -0.3 for a guess."""
    return decoding.sound / max(decoding.length, SHORTEST_LETTERS)


def _is_forced(steered: Decoding, free: Decoding) -> bool:
    """The surer the unsteered decoding, the less the steered one may fall short of it."""
    expected = steered.earned >= -EXPECTED_NATS * steered.length
    allowance = (SET_PHRASE_ALLOWANCE if expected else ALLOWANCE) - DOUBT_ALLOWANCE * _fit(free)
    return (free.sound - steered.sound) / max(steered.length, SHORTEST_LETTERS) > allowance


def _certainty(best: Decoding, decodings: Decodings) -> float:
    """Low if the words fit the sound badly, if the two decodings have little in common, or if it may not be speech."""
    free = decodings.unsteered
    unlike = _difference(best, free) / max(best.length, free.length, 1)
    return math.exp(_fit(best)) * max(0.0, 1 - unlike**2) * (1 - decodings.nothing)
