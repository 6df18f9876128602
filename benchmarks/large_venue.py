"""Writes a synthetic venue for timing: N times the starter's size, or as large as Foyer's limits allow.

python benchmarks/large_venue.py FOLDER --times 10
python benchmarks/large_venue.py FOLDER --limit

It holds the starter venue itself, so the same questions can be timed at every size. The rest is about made-up
subjects, which are good for measuring time and useless for measuring accuracy.
"""

import argparse
import csv
import random
import time
from itertools import product
from pathlib import Path

from foyer.core.venue import Venue, is_builtin
from foyer_tools.starter import write_starter
from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.layouts import MAX_ANSWERS, MAX_ENTRIES, MAX_EXAMPLES

EXAMPLES_OF_BUILT_INS = 100  # room for those that the starter adds to built-in answers, which count too
SYLLABLES = [start + end for start in "bdfgklmnprstvz" for end in ("a", "en", "il", "o", "ur")]
THINGS = ["collection", "tour", "permit", "workshop", "archive", "grant", "lecture", "service", "scheme", "trail"]
LEADS = ["", "excuse me, ", "hello, ", "I was wondering, "]
ASKINGS = [
    "tell me about the {}",
    "what is the {}?",
    "do you have the {} here?",
    "how does the {} work?",
    "I'm interested in the {}",
    "who do I ask about the {}?",
    "can I apply for the {}?",
    "I need details of the {}",
]


def sizes(venue: Venue) -> tuple[int, int, int]:
    """Rows of answers, example questions and lexicon entries."""
    answers = sum(not is_builtin(answer.id) for answer in venue.answers)
    return answers, sum(not is_builtin(example.id or "") for example in venue.examples), len(venue.lexicon)


def append(path: Path, rows: list[dict[str, str]]) -> None:
    headings = path.read_text(encoding="utf-8-sig").partition("\n")[0].split(",")
    with path.open("a", encoding="utf-8", newline="") as file:
        csv.DictWriter(file, headings).writerows(rows)


def grow(folder: Path, answers: int, examples: int, entries: int) -> None:
    chance = random.Random(1)
    coined = chance.sample(sorted({"".join(parts) for parts in product(SYLLABLES, repeat=3)}), answers + entries)
    subjects = [f"{word.title()} {chance.choice(THINGS)}" for word in coined[:answers]]
    wordings = [lead + asking for lead in LEADS for asking in ASKINGS]
    answer_rows, question_rows = [], []
    for index, subject in enumerate(subjects):
        text = f"Ask about the {subject} at desk {index % 40 + 1}."
        answer_rows.append({"id": f"subject_{index}", "answer": text, "topic": subject.split()[1].title()})
        for wording in chance.sample(wordings, len(range(index, examples, answers))):
            question_rows.append({"question": wording.format(subject), "id": f"subject_{index}"})
    append(folder / "answers.csv", answer_rows)
    append(folder / "questions.csv", question_rows)
    facts = {"kind": "place", "location": "in the annexe", "about": "It is one of the annexe's rooms."}
    append(folder / "lexicon.csv", [{"name": f"{word.title()} Room", **facts} for word in coined[answers:]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    size = parser.add_mutually_exclusive_group(required=True)
    size.add_argument("--times", type=int, metavar="N")
    size.add_argument("--limit", action="store_true")
    arguments = parser.parse_args()

    write_starter(arguments.folder)
    starter = sizes(read_venue(arguments.folder))
    limits = MAX_ANSWERS, MAX_EXAMPLES - EXAMPLES_OF_BUILT_INS, MAX_ENTRIES
    wanted = limits if arguments.limit else [n * arguments.times for n in starter]
    grow(arguments.folder, *(total - have for total, have in zip(wanted, starter, strict=True)))

    began = time.process_time()
    answers, examples, entries = sizes(read_venue(arguments.folder))
    seconds = time.process_time() - began
    print(f"{answers:,} answers, {examples:,} examples, {entries:,} lexicon entries: read in {seconds:.2f} CPU seconds")


if __name__ == "__main__":
    main()
