"""A sample of a venue's examples, said aloud."""

import random
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from foyer.core.samples import RATE_HZ, Samples
from foyer.core.venue import is_builtin
from foyer.understanding.model_data import OFF_TOPIC
from foyer_models.cache import cached
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import TaggedExample
from foyer_models.simulation.visitor import SyntheticVisitor

MOST_SPOKEN = 80
SPOKEN_SHARE = 0.15
LONGEST_SPOKEN_WORDS = 30


def own_examples(example_set: ExampleSet) -> list[TaggedExample]:
    """Those of the venue's own answers that are fit to be spoken."""
    return [
        example
        for example in example_set.examples
        if example.label != OFF_TOPIC and not is_builtin(example_set.ids[example.label])
        if 0 < len(example.words) <= LONGEST_SPOKEN_WORDS and not example.borrowed
    ]


def spoken_sample(example_set: ExampleSet) -> list[TaggedExample]:
    """Chosen by each example's own words, so that adding one leaves most of the sample, and its cache, as it was."""
    own = sorted(own_examples(example_set), key=lambda example: random.Random(" ".join(example.words)).random())
    return own[: min(MOST_SPOKEN, max(3, int(SPOKEN_SHARE * len(own))))]


def speak(text: str, voice: str) -> Samples:
    """At a pitch and pace of its own, so that one voice stands for many."""
    chooser = random.Random(text)

    def render(folder: Path) -> None:
        sound = _visitor(voice).say(text, pace=chooser.uniform(0.9, 1.3), pitch=chooser.uniform(0.8, 1.15))
        soundfile.write(folder / "speech.flac", np.pad(sound, RATE_HZ // 8), RATE_HZ)

    sound: Samples = soundfile.read(cached("spoken", (text, voice), render) / "speech.flac", dtype="float32")[0]
    return sound


@cache
def _visitor(voice: str) -> SyntheticVisitor:
    return SyntheticVisitor(voice)
