"""How long the studio takes to open, and to take a label, with 100,000 logged turns. Times are by the wall clock.

    studio.py [TURNS]

The venue is the starter. Its questions are recombined, so that about half of the turns have words of their own.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from foyer_tools.venue_reader import read_venue
from support.servicing import foyer
from support.studio import Client, collect
from support.waiting import wait_for

LABELS = 100
FOYER = [sys.executable, "-c", "import sys; from foyer_tools.cli import main; sys.exit(main())"]


def turns(venue: Path, count: int) -> Iterator[dict[str, object]]:
    chooser, examples = random.Random(0), read_venue(venue).examples
    vocabulary = sorted({word for example in examples for word in example.text.split()})
    for number in range(count):
        example = chooser.choice(examples)
        heard = " ".join([example.text, *chooser.sample(vocabulary, chooser.choice([0, 2]))])
        answered = {"outcome": "answered", "answer": example.id} if chooser.random() < 0.8 else {}
        timings = {"silence": 300, "reply": 20, "voice": chooser.expovariate(1 / 300)}
        yield {
            "heard": heard,
            "days_ago": chooser.uniform(0, 89),
            "visit": f"v{number}",
            "timings_ms": timings,
        } | answered


def label_some(studio: Client, title: str) -> None:
    view, waits_ms = studio("review"), []
    for _ in range(LABELS):
        seen = [question["seen"] for question in view["groups"][0]]
        answer_id = next((one["id"] for one in view["advice"]["suggestions"]), None)
        began = time.perf_counter()
        view = studio("label", seen=seen, verdict="answer" if answer_id else "off topic", id=answer_id or "")
        waits_ms.append(1000 * (time.perf_counter() - began))
    print(f"A label, {title}: median {statistics.median(waits_ms):.0f} ms, slowest {max(waits_ms):.0f} ms")


def timed(title: str, studio: Client, action: str, **values: object) -> dict:
    began = time.perf_counter()
    result = studio(action, **values)
    print(f"{title}: {time.perf_counter() - began:.2f} s")
    return result


def measure(venue: Path, count: int) -> None:
    began = time.perf_counter()
    with subprocess.Popen([*FOYER, "studio", venue, "--no-browser"], stdout=subprocess.PIPE, text=True) as process:
        try:
            studio = Client(process.stdout.readline().split()[-1])
            studio("state")
            print(f"The page opens: {time.perf_counter() - began:.1f} s")
            wait_for(lambda: time.sleep(0.1) or studio("review")["groups"], 300)
            print(f"The first question shows: {time.perf_counter() - began:.1f} s")
            label_some(studio, "while the rest are put in order")
            wait_for(lambda: time.sleep(0.5) or not studio("state")["busy"], 600)
            print(f"All are in order: {time.perf_counter() - began:.1f} s")
            label_some(studio, "afterwards")
            seen = [studio("review")["groups"][0][0]["seen"]]
            view = timed("A new answer", studio, "label", seen=seen, verdict="answer", new={"answer": "It is new."})
            timed("Undoing it", studio, "undo", step=view["steps"][0]["step"])
            timed("The report", studio, "report")
            studio_process = psutil.Process(process.pid)
            print(
                f"{count:,} turns, {view['unlabelled']:,} different questions left; "
                f"{studio_process.memory_info().rss / 1e6:.0f} MB, {sum(studio_process.cpu_times()[:2]):.0f} s of CPU "
                f"in {time.perf_counter() - began:.0f} s"
            )
        finally:
            process.terminate()


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOYER_HOME"], venue = f"{folder}/laptop", Path(folder, "venue")
        assert foyer("new", venue) == foyer("key", "make", venue) == 0
        collect(turns(venue, count))
        measure(venue, count)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
