"""Plays a corpus's speakers through made-up microphones and rooms, and takes the features of what is heard."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from foyer.audio.files import read_sound
from foyer.core.inference import Cancellation
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.recognisers.moonshine.age import voice_features
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.steered.tree import Matrix
from foyer.hearing.recognisers.steered.views import levelled
from foyer_models.progress import progress
from foyer_models.simulation import acoustics

OLDEST_CHILD, YOUNGEST_ADULT = 9, 18


@dataclass(frozen=True)
class Sentence:
    path: Path
    speaker: str
    child: bool


def read_index(corpus: Path) -> list[Sentence]:
    with (corpus / "index.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if not OLDEST_CHILD < int(row["age"]) < YOUNGEST_ADULT]
    return [Sentence(corpus / row["file"], row["speaker"], int(row["age"]) <= OLDEST_CHILD) for row in rows]


def hear_all(sentences: list[Sentence], model: Moonshine) -> Matrix:
    """For each sentence, its features as it was recorded and as if it had been said elsewhere."""
    chooser = np.random.default_rng(0)
    talk = acoustics.hubbub([trimmed(sentence.path) for sentence in sentences[::20]], 40, chooser)
    features = []
    for sentence in progress(sentences, "Listening"):
        sound = trimmed(sentence.path)
        heard = (sound, _elsewhere(sound, talk, chooser))
        trees = [model.listen(levelled(one), Cancellation()) for one in heard]
        features.append([voice_features(one, tree.voice) for one, tree in zip(heard, trees, strict=True) if tree])
    return np.array(features)


def trimmed(path: Path) -> Samples:
    """With about the margins that the kiosk leaves."""
    sound = read_sound(path)
    loud = np.flatnonzero(np.abs(sound) > 0.08 * np.abs(sound).max())
    return sound[max(0, loud[0] - RATE_HZ // 4) : loud[-1] + RATE_HZ // 8]


def _elsewhere(sound: Samples, talk: Samples, chooser: np.random.Generator) -> Samples:
    if chooser.random() < 0.7:
        response = acoustics.room(chooser.uniform(0.15, 1), chooser.uniform(-6, 10), chooser)
        sound = acoustics.convolve(sound, response)[: len(sound)]
    spectrum = np.fft.rfft(sound)
    colour_db = np.interp(np.linspace(0, 1, len(spectrum)) ** 0.5, np.linspace(0, 1, 10), chooser.normal(0, 6, 10))
    sound = np.fft.irfft(spectrum * 10 ** (colour_db / 20), len(sound)).astype(np.float32)
    hiss = lfilter([1], [1, -chooser.uniform(0, 0.98)], chooser.standard_normal(len(sound)))
    return acoustics.mix(sound, talk if chooser.random() < 0.5 else hiss, chooser.uniform(8, 35), chooser)
