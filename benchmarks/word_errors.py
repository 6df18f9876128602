"""Word errors on read sentences, by the speaker's age, as a kiosk hears them.

python benchmarks/word_errors.py BUNDLE DATA/ages/index.csv [--every 10] [--effort reduced]
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from foyer.app.commands.ask import add_effort
from foyer.app.pipeline import Pipeline
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle

YOUNGEST_ADULT = 18


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("index", type=Path, help="with the columns file, age and text")
    parser.add_argument("--every", type=int, default=1, help="take one in this many rows")
    add_effort(parser)
    arguments = parser.parse_args()
    pipeline = Pipeline(Bundle(arguments.bundle), effort=arguments.effort)
    words, said, wrong = pipeline.language.text.words, Counter(), Counter()
    for row in list(csv.DictReader(arguments.index.read_text(encoding="utf-8").splitlines()))[:: arguments.every]:
        visit = pipeline.visit()
        heard = visit.answer_heard(visit.hear_recording(read_sound(arguments.index.parent / row["file"]))).heard
        for group in ("All", "Adults" if int(row["age"]) >= YOUNGEST_ADULT else "Children"):
            said[group] += len(words(row["text"]))
            wrong[group] += Levenshtein.distance(words(row["text"]), words(heard))
    for group, count in said.items():
        print(f"{group}: {100 * wrong[group] / count:.1f}% of {count} words")


if __name__ == "__main__":
    main()
