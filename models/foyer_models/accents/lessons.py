"""The speech that an adapter learns from, heard anew each time in made-up rooms and noise."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr

from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.recognisers.steered.views import best_view
from foyer_models.general.library import NAME, danger_sentences, needs
from foyer_models.progress import progress
from foyer_models.simulation import acoustics
from foyer_models.simulation.corpus import read_index, trimmed
from foyer_models.simulation.spoken_examples import speak

VOICE = "en_US-ljspeech-medium"
QUESTIONS, EMERGENCIES, LONGEST_WORDS = 500, 150, 14
SHORT_REPLIES = ("Yes.", "No.", "Yeah.", "One.", "Two.", "Three.", "The first.", "The second.", "Help!", "Thanks.")
CLEAN_SHARE, NOISE_SHARE = 0.35, 0.02


@dataclass(frozen=True)
class Lesson:
    sound: Samples
    text: str
    punctuated: bool = True


def read_lessons(corpus: Path) -> list[Lesson]:
    """The corpus without its held-out speakers; and what visitors ask, so that its words are not forgotten."""
    lessons = [
        Lesson(trimmed(one.path), re.sub(r"\bi\b|^\w", lambda letter: letter[0].upper(), one.text), punctuated=False)
        for one in progress([one for one in read_index(corpus) if not one.held_out], "Reading the corpus")
    ]
    texts = [
        *_sample([question for need in needs() for question in need.questions], QUESTIONS),
        *_sample([text for texts in danger_sentences().values() for text in texts], EMERGENCIES),
    ]
    lessons += [Lesson(speak(text, VOICE), text, text[-1] in ".?!") for text in progress(texts, "Speaking questions")]
    return lessons + 3 * [Lesson(speak(text, VOICE), text) for text in SHORT_REPLIES]


def heard_anew(lessons: Sequence[Lesson], chooser: np.random.Generator) -> Iterator[Lesson]:
    """Each once, as the kiosk would give it to the model, with some noise that has no words."""
    talk = acoustics.hubbub([lesson.sound for lesson in lessons], 120, chooser)
    for lesson in (lessons[at] for at in chooser.permutation(len(lessons))):
        sound = soxr.resample(lesson.sound, RATE_HZ * chooser.uniform(0.9, 1.15), RATE_HZ, "LQ")
        if chooser.random() > CLEAN_SHARE:
            sound = acoustics.elsewhere(sound, talk, chooser, longest_echo_s=2.0, above_db=(2, 24))
        yield Lesson(best_view(sound), lesson.text, lesson.punctuated)
        if chooser.random() < NOISE_SHARE:
            yield Lesson(best_view(acoustics.clatter(len(sound) // 2, chooser)), "")


def _sample(texts: list[str], count: int) -> list[str]:
    fit = sorted({text for text in texts if NAME not in text and 0 < len(text.split()) <= LONGEST_WORDS})
    return [text[0].upper() + text[1:] for text in random.Random(0).sample(fit, count)]
