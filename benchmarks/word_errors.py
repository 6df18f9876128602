"""Word errors on read sentences, by the speaker's age, as a kiosk hears them.

python benchmarks/word_errors.py BUNDLE DATA/ages [--every 2] [--effort reduced]

Only the speakers whom the recognisers never learnt from are heard.
"""

import argparse
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from foyer.app.commands.ask import add_effort
from foyer.app.pipeline import Pipeline
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer_models.simulation.corpus import YOUNGEST_ADULT, read_index


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("corpus", type=Path, help="a folder whose index.csv has the columns file, speaker, age, text")
    parser.add_argument("--every", type=int, default=1, help="take one in this many rows")
    add_effort(parser)
    arguments = parser.parse_args()
    pipeline = Pipeline(Bundle(arguments.bundle), effort=arguments.effort)
    words, said, wrong = pipeline.language.text.words, Counter(), Counter()
    for sentence in [one for one in read_index(arguments.corpus) if one.held_out][:: arguments.every]:
        visit = pipeline.visit()
        heard = visit.answer_heard(visit.hear_recording(read_sound(sentence.path))).heard
        for group in ("All", "Adults" if sentence.age >= YOUNGEST_ADULT else "Children"):
            said[group] += len(words(sentence.text))
            wrong[group] += Levenshtein.distance(words(sentence.text), words(heard))
    for group, count in said.items():
        print(f"{group}: {100 * wrong[group] / count:.1f}% of {count} words")


if __name__ == "__main__":
    main()
