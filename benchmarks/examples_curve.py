"""How the two invented venues do on 1, 3 and 10 examples an answer: python benchmarks/examples_curve.py [--dev]"""

import argparse
import tempfile
from pathlib import Path

from foyer.app.commands.ask import clock_at
from foyer.app.pipeline import Pipeline
from foyer_tools.evaluation.calibration import EXAMPLE_COUNTS, understanding_only, with_examples
from foyer_tools.evaluation.cases import read_tests
from foyer_tools.evaluation.scoring import Result, score
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader import read_venue

VENUES = Path(__file__).with_name("venues")
AT = "2027-02-09T11:00"  # when their questions are asked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="the half of the questions on which defaults may be chosen")
    half = "dev.csv" if parser.parse_args().dev else "unread.csv"
    print("venue    examples  top  right  wrong  helped  unanswerable answered  emergencies caught  false alarms")
    for folder in sorted(VENUES.glob("*/venue")):
        venue = read_venue(folder)
        for count in EXAMPLE_COUNTS:
            with tempfile.TemporaryDirectory() as scratch:
                bundle = understanding_only(with_examples(venue, count), Path(scratch, "bundle"))
                pipeline, reports = Pipeline(bundle, clock_at(bundle, AT)), []
                for tests in (folder.with_name(half), VENUES / "danger" / half):
                    cases = read_tests(tests, venue, Problems())
                    reports.append(
                        score([Result(one, pipeline.visit().answer_text(one.input)) for one in cases], venue, {}, [])
                    )
            on, off, danger = reports[0].on_topic, reports[0].off_topic, reports[1].danger
            assert on and off
            print(
                f"{folder.parent.name:8} {count:8} {on.top_answer_right:4.0f} {on.answered_rightly:6.1f} "
                f"{on.answered_wrongly:6.1f} {on.helped:7.1f} {off.answered:22.1f} {danger.caught:19.1f} "
                f"{danger.false_alarms:13.1f}"
            )


if __name__ == "__main__":
    main()
