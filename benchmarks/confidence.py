"""Whether a recogniser's confidence is the probability that it heard right, and the line that would make it so.

python benchmarks/confidence.py BUNDLE QUESTIONS.csv [--examples 150]

Simulated visitors ask the questions in the file's first column, which the venue should not have, and some of its own
examples. Each speaks in a made-up room, over hubbub from 0 to 24 dB below. A transcript is right if it has the words
that were said, or other words that lead to the same sure answer and names.
"""

import argparse
import csv
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer.core.inference import Cancellation
from foyer.core.samples import Samples
from foyer.core.venue import is_builtin
from foyer_models.simulation import acoustics
from foyer_models.simulation.spoken_examples import speak

VOICES = ("en_US-john-medium", "en_US-ljspeech-medium")
BANDS = 5
SUREST = 1e-3  # or one certain transcript would have infinite log odds


def questions_for(bundle: Bundle, path: Path, examples: int) -> list[str]:
    own = sorted(
        {one.text for one in bundle.venue.examples if one.id and not is_builtin(one.id) and "{" not in one.text}
    )
    rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))[1:]
    return [row[0] for row in rows] + random.Random(0).sample(own, min(examples, len(own)))


def sounds_of(questions: list[str]) -> Iterator[Samples]:
    voices = [speak(text, VOICES[number % len(VOICES)]) for number, text in enumerate(questions)]
    chooser = np.random.default_rng(0)
    hubbub = acoustics.hubbub(voices, 60, chooser)
    for voice in voices:
        echoed = acoustics.convolve(voice, acoustics.room(chooser.uniform(0.2, 0.8), chooser.uniform(0, 12), chooser))
        yield acoustics.mix(echoed[: len(voice)], hubbub, chooser.uniform(0, 24), chooser)


def is_right(pipeline: Pipeline, said: str, heard: str) -> bool:
    meant, taken = map(pipeline.understander.understand_text, (said, heard))
    same_meaning = meant.verdict == taken.verdict == "sure" and (meant.id, meant.slots) == (taken.id, taken.slots)
    words = pipeline.language.text.words
    return same_meaning or words(said) == words(heard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--examples", type=int, default=150)
    arguments = parser.parse_args()
    pipeline = Pipeline(Bundle(arguments.bundle))
    questions = questions_for(pipeline.bundle, arguments.questions, arguments.examples)
    results = []
    for said, sound in zip(questions, sounds_of(questions), strict=True):
        transcript = pipeline.hearing.recogniser.transcribe(sound, None, Cancellation())
        if transcript.hypotheses:
            results.append((transcript.confidence, is_right(pipeline, said, transcript.hypotheses[0].text)))
    table = np.array(sorted(results))
    for band in np.array_split(table, BANDS):
        print(f"{len(band)} transcripts: confidence {band[:, 0].mean():.2f}, right {band[:, 1].mean():.2f}")
    line = LogisticRegression(C=np.inf).fit(logit(table[:, :1].clip(SUREST, 1 - SUREST)), table[:, 1])
    print(f"To calibrate, multiply the log odds by {line.coef_[0, 0]:.2f}, then add {line.intercept_[0]:.2f}")


if __name__ == "__main__":
    main()
