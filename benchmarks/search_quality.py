"""How often search gives the right passage, a wrong one, or one for a question that has nothing to do with it.

    python benchmarks/search_quality.py VENUE [OFF_TOPIC.csv] [--misses]

VENUE is a folder in search_cases/. Its documents and questions are model-written. The thresholds were set on `museum`.
OFF_TOPIC.csv has a column `input`, as CLINC150's files do.
"""

import argparse
import csv
import tempfile
from pathlib import Path

from foyer.core.bundle import Bundle
from foyer.language.loading import load
from foyer.search.finder import GOOD_MATCH_ASKED, GOOD_MATCH_UNASKED, PassageFinder
from foyer_tools.building.documents import add_documents
from foyer_tools.building.writer import write_bundle
from foyer_tools.tables.problems import Problems


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def report(
    search: PassageFinder, cases: list[dict[str, str]], chatter: list[str], asked_for: bool, misses: bool
) -> None:
    chosen = GOOD_MATCH_ASKED if asked_for else GOOD_MATCH_UNASKED
    results = []
    for case in cases:
        score, passage = search.best(case["question"], asked_for)
        right = bool(case["expected"] and passage and case["expected"] in passage.text)
        results.append((score, right))
        if misses and (score >= chosen) != right:
            print(
                f"  {'missed' if right else 'WRONG '} {score:.2f} {case['question']}: {passage and passage.text[:70]}"
            )
    strays = [search.best(text, asked_for)[0] for text in chatter]
    if misses:
        print(
            *(f"  STRAY  {score:.2f} {text}" for score, text in zip(strays, chatter, strict=True) if score >= chosen),
            sep="\n",
        )
    answerable = sum(bool(case["expected"]) for case in cases)
    print(f"{'Asked to search' if asked_for else 'Unasked'}: {answerable} answerable, {len(cases) - answerable} not")
    for threshold in (chosen + step / 20 for step in range(-2, 3)):
        given = [right for score, right in results if score >= threshold]
        print(
            f"{'*' if threshold == chosen else ' '} at {threshold:.2f}: precision {sum(given)}/{len(given)}, "
            f"recall {sum(given)}/{answerable}"
            + (f", off-topic found {sum(score >= threshold for score in strays)}/{len(strays)}" if strays else "")
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("venue")
    parser.add_argument("off_topic", type=Path, nargs="?")
    parser.add_argument("--misses", action="store_true", help="list the questions that went wrong")
    arguments = parser.parse_args()
    venue = Path(__file__).parent / "search_cases" / arguments.venue
    chatter = [row["input"] for row in rows(arguments.off_topic)] if arguments.off_topic else []
    with tempfile.TemporaryDirectory() as scratch:
        with write_bundle(Path(scratch, "bundle")) as writer:
            add_documents(venue, load("en-GB").search, writer, Problems())
        search = PassageFinder(Bundle(Path(scratch, "bundle")), load("en-GB"))
        cases = rows(venue / "questions.csv")
        report(search, [case for case in cases if case["kind"] == "question"], chatter, False, arguments.misses)
        report(search, [case for case in cases if case["kind"] == "search"], [], True, arguments.misses)


if __name__ == "__main__":
    main()
