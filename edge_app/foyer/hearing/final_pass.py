"""Moonshine's N-best list, and the choice between what the venue expects and what was plainly said."""

import math
from pathlib import Path
from threading import Event

import msgspec
from rapidfuzz.distance import Levenshtein

from foyer.audio.samples import Samples
from foyer.hearing.beam import BeamSearch, Reading, Readings
from foyer.hearing.heard import Hypothesis
from foyer.hearing.moonshine import Encoded, Moonshine
from foyer.hearing.phrase_table import Phrases
from foyer.hearing.spellings import Spellings
from foyer.hearing.steering import Steering, Strength
from foyer.hearing.transcript import Transcript

PHRASES = "phrases.json"
STRENGTH = "strength.json"
WIDTH, HURRIED_WIDTH = 6, 3
MOST_HYPOTHESES = 4
UNLIKE_NATS = 0.3  # for each letter by which a steered reading differs from the unsteered one


class FinalPass:
    def __init__(self, folder: Path) -> None:
        self.model = Moonshine(folder)
        phrases = msgspec.json.decode((folder / PHRASES).read_bytes(), type=Phrases)
        strength = msgspec.json.decode((folder / STRENGTH).read_bytes(), type=Strength)
        self._reader = Reader(self.model, Spellings(self.model.pieces), Steering(phrases, strength))

    def transcribe(self, sound: Samples, cancelled: Event, hurried: bool) -> Transcript:
        if cancelled.is_set():
            return Transcript(())
        return self._reader.read(self.model.encode(sound), cancelled, HURRIED_WIDTH if hurried else WIDTH)


class Reader:
    """Reads encoded sound with one strength of steering."""

    def __init__(self, model: Moonshine, spellings: Spellings, steering: Steering) -> None:
        self._model = model
        self._spellings = spellings
        self._steering = steering
        self._search = BeamSearch(spellings, steering)

    def read(self, encoded: Encoded, cancelled: Event, width: int = WIDTH) -> Transcript:
        readings = self._search.search(self._model.tree(encoded), encoded.seconds, width, cancelled)
        free = readings.unsteered
        steered = [
            (reading, score - UNLIKE_NATS * _difference(reading, free))
            for reading, score in readings.steered
            if reading.words
        ]
        steered.sort(key=lambda scored: -scored[1])
        debug = (
            readings.nothing,
            free.has_ended,
            free.sound,
            len(free.tokens),
            free.length,
            self._spellings.text(free.tokens),
            [
                (self._spellings.text(r.tokens), r.sound, r.earned, r.length, _difference(r, free), s)
                for r, s in steered[:3]
            ],
        )
        if free.has_ended and free.words and (not steered or _is_forced(steered[0][0], free)):
            steered = [(free, free.sound)]
        if not steered:
            return Transcript((), debug=debug)
        best = steered[0][0]
        hypotheses = tuple(
            Hypothesis(self._spellings.text(reading.tokens), score) for reading, score in steered[:MOST_HYPOTHESES]
        )
        return Transcript(
            hypotheses, _confidence(best, readings), self._steering.outlook(best.state).goes_on, debug=debug
        )


def _difference(reading: Reading, other: Reading) -> int:
    return Levenshtein.distance("".join(reading.words), "".join(other.words))


def _is_forced(steered: Reading, free: Reading) -> bool:
    return steered.sound - free.sound < -1.2 * steered.length


def _confidence(best: Reading, readings: Readings) -> float:
    return math.exp(best.sound / max(best.length, 1))
