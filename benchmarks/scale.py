"""Start-up and the time to answer, for bundles of different sizes (see large_venue.py) or any others.

python benchmarks/scale.py BUNDLE... [--questions TESTS.csv]
"""

import argparse
import csv
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer.core.encoder import open_encoder
from foyer.understanding.model_data import GENERAL
from foyer_models.simulation.visitor import SyntheticVisitor

QUESTIONS = [
    "could you point me to the library",
    "is there anywhere to leave my car",
    "what time does the cafe shut on sunday",
    "have you got internet here",
    "where is the maker spays",
    "who won the football last night",
]


def median_ms(work: Callable, inputs: list) -> float:
    times = []
    for given in inputs:
        began = time.process_time()
        work(given)
        times.append(time.process_time() - began)
    return 1000 * statistics.median(times)


def measure(folder: Path, questions: list[str], sounds: list) -> str:
    began = time.process_time()
    pipeline = Pipeline(Bundle(folder))
    pipeline.warm()
    start_s = time.process_time() - began
    understander = pipeline.understander
    encoder = open_encoder(folder / GENERAL)
    return (
        f"{folder}: start-up {start_s:.1f} s, "
        f"encoder {median_ms(encoder.embed, questions):.2f} ms, "
        f"understanding {median_ms(understander.understand_text, questions):.2f} ms, "
        f"typed answer {median_ms(lambda text: pipeline.visit().answer_text(text), questions):.2f} ms, "
        f"hearing {median_ms(lambda sound: pipeline.visit().hear_recording(sound), sounds):.0f} ms (CPU time)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundles", nargs="+", type=Path)
    parser.add_argument("--questions", type=Path)
    arguments = parser.parse_args()
    questions = QUESTIONS * 20
    if arguments.questions:
        questions = [row["input"] for row in csv.DictReader(arguments.questions.read_text("utf-8").splitlines())]
    sounds = list(map(SyntheticVisitor("en_US-john-medium").say, QUESTIONS))
    for folder in arguments.bundles:
        print(measure(folder, questions, sounds), flush=True)


if __name__ == "__main__":
    main()
