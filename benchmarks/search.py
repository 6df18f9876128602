"""The time to index and search 1,000 pages, and to search a ZIM file with long articles.

    python benchmarks/search.py [PAGES]

The pages are made of the search cases' words in a seeded random order, 400 to a page. Every question then shares words
with a large part of them, which is the slow case. The first run embeds them, for about a minute; later ones find that
in the cache.
"""

import csv
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from foyer.core.bundle import Bundle
from foyer.language.loading import load
from foyer.search.finder import PassageFinder
from foyer_tools.building.documents import add_documents
from foyer_tools.building.writer import write_bundle
from foyer_tools.tables.problems import Problems

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.documents import write_zim

CASES = Path(__file__).parent / "search_cases"
WORDS = [
    word for path in sorted(CASES.glob("*/documents/*.[mt]*")) for word in re.findall(r"\w+", path.read_text("utf-8"))
]
PAGES_IN_A_DOCUMENT = 20
ARTICLES = 60


def paragraphs(seed: int, pages: int) -> list[str]:
    chance = random.Random(seed)
    sentences = [" ".join(chance.choices(WORDS, k=16)).capitalize() + "." for _ in range(25 * pages)]
    return [" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)]


def measure(title: str, venue: Path) -> None:
    began = time.process_time()
    with write_bundle(venue / "bundle") as writer:
        add_documents(venue, load("en-GB").search, writer, Problems())
    print(f"{title}: built in {time.process_time() - began:.1f} s of CPU")
    search = PassageFinder(Bundle(venue / "bundle"), load("en-GB"))
    search.warm()
    with (CASES / "museum/questions.csv").open(encoding="utf-8") as file:
        questions = [row["question"] for row in csv.DictReader(file)]
    times = []
    for question in questions:
        began = time.process_time()
        search.find(question, asked_for=True)
        times.append(1000 * (time.process_time() - began))
    print(f"  {len(times)} searches: median {statistics.median(times):.0f} ms of CPU, slowest {max(times):.0f} ms")


def main(pages: int = 1000) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        documents, archive = Path(scratch, "a/documents"), Path(scratch, "b/documents")
        documents.mkdir(parents=True)
        for number in range(pages // PAGES_IN_A_DOCUMENT):
            (documents / f"{number}.md").write_text("\n\n".join(paragraphs(number, PAGES_IN_A_DOCUMENT)), "utf-8")
        measure(f"{pages:,} pages", documents.parent)
        archive.mkdir(parents=True)
        articles = {f"Article {number}": "<p>".join(["", *paragraphs(number, 15)]) for number in range(ARTICLES)}
        write_zim(archive / "articles.zim", articles)
        measure(f"A ZIM file of {ARTICLES} articles of 6,000 words", archive.parent)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
