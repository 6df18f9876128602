"""CPU time of logging a turn, and of taking a large log home by stick."""

import io
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, redirect_stdout
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from foyer.visit_log.database import LogDatabase, Row
from support.servicing import Site, foyer

SINGLE_TURNS = 150
QUESTION = "could you tell me where the toilets are"


def cpu_s(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def measure(site: Site, turns: int) -> str:
    kiosk = site.kiosk()
    kiosk.visit(QUESTION)
    with closing(LogDatabase(kiosk.state.log.path)) as database:
        (one,) = database.turns()
        rows = [
            Row(replace(one.turn, id=f"{database.id}{n}"), one.words, None) for n in range(turns - SINGLE_TURNS - 1)
        ]
        database.write(rows, database.odometer)
    log_s = cpu_s(lambda: kiosk.visit(*[QUESTION] * SINGLE_TURNS))
    stick = site.stick()
    collect_s = cpu_s(lambda: kiosk.plug(stick))
    first_s, again_s = (cpu_s(lambda: foyer("stick", "read", stick)) for _ in range(2))
    with site.store() as store:
        list_s = cpu_s(lambda: list(store.turns()))
    kiosk.stop()
    return (
        f"{turns:,} turns, {kiosk.paths.data.joinpath('visits.sqlite').stat().st_size / 1e6:.1f} MB: "
        f"log one {log_s / SINGLE_TURNS * 1000:.2f} ms; copy to stick {collect_s:.2f} s; "
        f"read {first_s:.2f} s; read again {again_s:.2f} s; list {list_s:.2f} s"
    )


def main() -> None:
    for turns in (1_000, 100_000):
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
            os.environ["FOYER_HOME"] = f"{folder}/laptop"
            line = measure(Site(Path(folder)), turns)
        print(line)


if __name__ == "__main__":
    main()
