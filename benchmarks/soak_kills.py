"""Kills a kiosk's servicing at random points of updates and log writes, and checks what is left after each kill.

The child is the real servicer on real files. Its bundles are 1 MB and hold no models, so a round takes a moment.
A kill keeps the page cache, which a power cut does not: this tests the order of the steps, not the card.
"""

import argparse
import io
import itertools
import os
import random
import select
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.servicing import FakeKiosk, Site, heard

BUNDLE_BYTES = 2**20
PATIENCE_S = 60


def live(kiosk: FakeKiosk, stick: Path, round_number: int, pipe: int) -> None:
    """Logs visits while it installs the update, and tells the parent of each thing that is finished."""

    def tell(line: str) -> None:
        os.write(pipe, f"{line}\n".encode())

    def update() -> None:
        kiosk.plug(stick)
        tell("serviced")

    tell("starting")
    kiosk.start()
    kiosk.say = lambda text: tell(f"said {text}")
    threading.Thread(target=update).start()
    for number in itertools.count():
        questions = [f"question {round_number}.{number}.{turn}" for turn in range(2)]
        if kiosk.visit(*questions):
            tell("\n".join(questions))


def run_and_kill(kiosk: FakeKiosk, stick: Path, round_number: int, after_s: float | None) -> tuple[list[str], float]:
    """With no `after_s` the service may finish. Returns what the child told, and how long it lived."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            live(kiosk, stick, round_number, writing)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading, "rb", buffering=0) as pipe:
        told, began = pipe.readline(), time.monotonic()
        deadline = began + (PATIENCE_S if after_s is None else after_s)
        while b"serviced" not in told and select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]:
            told += pipe.read(2**16)
            if time.monotonic() >= deadline:
                break
        os.kill(child, signal.SIGKILL)
        lived_s = time.monotonic() - began
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL, "the kiosk died by itself"
        return (told + pipe.read()).decode().splitlines(), lived_s


def soak(site: Site, kills: int, chance: random.Random) -> str:
    kiosk = site.kiosk()
    finished: list[str] = []
    stages: Counter[str] = Counter()
    whole_s = None
    for round_number in range(kills + 1):
        old, new = kiosk.answer, f"update {round_number}"
        files = {f"models/{number}.bin": chance.randbytes(BUNDLE_BYTES // 8) for number in range(8)}
        stick = site.stick("--bundle", site.bundle(new, files=files))
        kiosk.stop()
        kiosk.system.power_cycle()
        told, lived_s = run_and_kill(kiosk, stick, round_number, whole_s and chance.uniform(0, whole_s))
        said = [line.removeprefix("said ") for line in told if line.startswith("said ")]
        if round_number:
            stages[said[-1] if said else "(starting up)"] += 1
        # The span of the kills follows the time that a whole service takes, as the log grows.
        whole_s = lived_s * 1.2 if "serviced" in told else whole_s * 1.01
        finished += [line for line in told if line.startswith("question ")]

        kiosk.restart()
        assert kiosk.answer in ((new,) if "The update is installed." in said else (old, new)), round_number
        assert kiosk.visit(), round_number
        assert set(kiosk.faults) == {"clock"}, (round_number, kiosk.faults)
    assert "is installed" in kiosk.plug(site.stick("--bundle", site.bundle("last")))
    logged = heard(site.collect(kiosk))
    wanted = set(finished)
    assert [words for words in logged if words in wanted] == finished, "finished turns are lost or out of order"
    kiosk.stop()
    verdict = f"{kills} kills: it came up whole each time, and all {len(finished):,} finished turns came home in order."
    return "\n".join([verdict, *(f"{count:5} after: {stage}" for stage, count in stages.most_common())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        os.environ["FOYER_HOME"] = f"{folder}/laptop"
        verdict = soak(Site(Path(folder)), arguments.kills, random.Random(arguments.seed))
    print(verdict)


if __name__ == "__main__":
    main()
