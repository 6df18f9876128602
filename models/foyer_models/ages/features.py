"""Plays a corpus's speakers through made-up microphones and rooms, and takes the features of what is heard."""

import numpy as np

from foyer.core.inference import Cancellation
from foyer.hearing.recognisers.moonshine.age import voice_features
from foyer.hearing.recognisers.moonshine.model import Moonshine
from foyer.hearing.recognisers.steered.tree import Matrix
from foyer.hearing.recognisers.steered.views import levelled
from foyer_models.progress import progress
from foyer_models.simulation import acoustics
from foyer_models.simulation.corpus import Recorded, trimmed


def hear_all(sentences: list[Recorded], model: Moonshine) -> Matrix:
    """For each sentence, its features as it was recorded and as if it had been said elsewhere."""
    chooser = np.random.default_rng(0)
    talk = acoustics.hubbub([trimmed(sentence.path) for sentence in sentences[::20]], 40, chooser)
    features = []
    for sentence in progress(sentences, "Listening"):
        sound = trimmed(sentence.path)
        heard = (sound, acoustics.elsewhere(sound, talk, chooser, longest_echo_s=1.0, above_db=(8, 35)))
        trees = [model.listen(levelled(one), Cancellation()) for one in heard]
        features.append([voice_features(one, tree.voice) for one, tree in zip(heard, trees, strict=True) if tree])
    return np.array(features)
