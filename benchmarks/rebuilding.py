"""Times a venue's first `foyer build`, and the next ones after a new example, answer and name.

    rebuilding.py VENUE

VENUE is one that large_venue.py wrote; a copy is changed. The cache starts with nothing but the downloads.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from foyer_models.cache import cache_folder
from large_venue import append

CHANGES = {
    "nothing changed": ("questions.csv", []),
    "a new example": ("questions.csv", [{"question": "Point me towards the café, would you?", "id": "where"}]),
    "a new answer": (
        "answers.csv",
        [
            {
                "id": "kites",
                "answer": "Yes, on the lawn. Keep clear of the trees.",
                "questions": "May I fly a kite?",
            }
        ],
    ),
    "a new name": (
        "lexicon.csv",
        [{"kind": "place", "name": "Orangery", "location": "behind the garden", "about": "It is warm all year."}],
    ),
}


def build(title: str, folder: Path) -> None:
    command = [Path(sys.executable).with_name("foyer"), "build", folder / "venue", "-o", folder / "bundle"]
    began, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, env=os.environ | {"FOYER_CACHE": str(folder / "cache")}, stdout=subprocess.PIPE, check=True)
    print(f"{title:<20}{time.perf_counter() - began:7.1f} s{sum(os.times()[2:4]) - used:7.1f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("venue", type=Path)
    venue = parser.parse_args().venue
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(venue, folder / "venue")
        if (packages := cache_folder() / "packages").is_dir():  # the other downloads are in Hugging Face's own cache
            shutil.copytree(packages, folder / "cache" / packages.name)
        build("the first build", folder)
        for title, (table, rows) in CHANGES.items():
            append(folder / "venue" / table, rows)
            build(title, folder)


if __name__ == "__main__":
    main()
