"""Trains the adapters: python -m foyer_models.accents CORPUS"""

import argparse
from pathlib import Path

import numpy as np

from foyer_models.accents import adapter_file
from foyer_models.accents.lessons import read_lessons
from foyer_models.accents.training import Pupil, train

STEPS = {"moonshine": 800, "moonshine-base": 600}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder whose index.csv has the columns file, speaker, age, text")
    parser.add_argument("--only", choices=STEPS)
    arguments = parser.parse_args()
    lessons = read_lessons(arguments.corpus)
    for name in [arguments.only] if arguments.only else STEPS:
        adapter = train(Pupil(name), lessons, STEPS[name])
        np.savez(
            adapter_file(name), allow_pickle=False, **{key: np.asarray(adapter[key], np.float16) for key in adapter}
        )


if __name__ == "__main__":
    main()
