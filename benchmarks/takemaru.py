"""Measures Takemaru-kun's two classifiers on their own, with no bundle: accuracy, CPU time and size.

python benchmarks/takemaru.py VENUE TESTS.csv
"""

import argparse
import tempfile
import time
from pathlib import Path

from foyer.language.loading import load
from foyer.understanding.scorers.overlap import OverlapScorer
from foyer.understanding.scorers.svm import SvmScorer
from foyer_models.classifiers.overlap import train_overlap
from foyer_models.classifiers.svm import train_svm
from foyer_tools.evaluation.cases import read_tests
from foyer_tools.evaluation.compare import own_examples
from foyer_tools.evaluation.scoring import percent
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader import read_venue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("venue", type=Path)
    parser.add_argument("tests", type=Path, help="typed questions")
    arguments = parser.parse_args()
    venue, problems = read_venue(arguments.venue), Problems()
    cases = [case for case in read_tests(arguments.tests, venue, problems) if case.id]
    problems.raise_errors()
    texts, example_ids = zip(*own_examples(venue), strict=True)
    ids = sorted(set(example_ids))
    labels = [ids.index(answer_id) for answer_id in example_ids]
    print(f"{len(ids)} answers, {len(texts)} examples, {len(cases)} tests")

    for title, train, open_scorer in (("1-NN", train_overlap, OverlapScorer), ("SVM", train_svm, SvmScorer)):
        with tempfile.TemporaryDirectory() as scratch:
            folder, started = Path(scratch), time.process_time()
            train(texts, labels, len(ids), folder)
            training_s = time.process_time() - started
            megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
            scorer = open_scorer(folder)
        started = time.process_time()
        right = percent(ids[scorer.scores(load("en-GB").text.plain(case.input)).argmax()] == case.id for case in cases)
        question_ms = 1000 * (time.process_time() - started) / len(cases)
        print(f"{title}: {right}% right, {megabytes:.1f} MB")
        print(f"  CPU: {training_s:.2f} s to train, {question_ms:.2f} ms a question")
        if isinstance(scorer, SvmScorer):
            print(f"  The search chose d = {scorer.description.degree}, C = {scorer.description.cost:g}")


if __name__ == "__main__":
    main()
