"""Trains the general confidence model on small invented venues: python -m foyer_tools.evaluation.calibration"""

import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline as Steps
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from foyer.core.bundle import VENUE, Bundle
from foyer.core.venue import Venue, is_builtin
from foyer.language.loading import language_of
from foyer.understanding.near_miss import rules_out
from foyer.understanding.ranking import CONFIDENCE, GeneralRanker
from foyer.understanding.reader import Reader
from foyer.understanding.understander import Understander
from foyer_models.examples.example_set import ExampleSet
from foyer_models.general.library import DATA
from foyer_models.general.model import MODEL, general_embedder
from foyer_models.progress import progress
from foyer_models.sklearn_export import export_classifier
from foyer_models.vectors import Embed
from foyer_tools.building.understanding import add_understanding
from foyer_tools.building.writer import write_bundle
from foyer_tools.evaluation.cases import Case, read_tests
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader import read_venue

EXAMPLE_COUNTS = (1, 3, 10)
Row = tuple[list[float], bool]  # the evidence for one answer to one question, and whether that answer is right


def with_examples(venue: Venue, most: int) -> Venue:
    """The venue as it would be, had its staff written only the first few examples of each answer."""
    seen: Counter[str | None] = Counter()

    def is_kept(answer_id: str | None) -> bool:
        seen[answer_id] += 1
        return seen[answer_id] <= most or is_builtin(answer_id or "")

    return replace(venue, examples=tuple(example for example in venue.examples if is_kept(example.id)))


def understanding_only(venue: Venue, folder: Path, embed: Embed | None = None) -> Bundle:
    """A bundle that takes typed questions, and has no voice."""
    with write_bundle(folder) as writer:
        writer.write_json(VENUE, venue)
        add_understanding(ExampleSet(venue, language_of(venue.settings)), venue.settings.classifier, writer, embed)
    return Bundle(folder)


def evidence_rows(bundle: Bundle, cases: list[Case]) -> Iterator[Row]:
    reader = Reader(bundle.venue, language_of(bundle.venue.settings))
    understander = Understander(bundle, reader)
    ranker, profiles = understander.ranker, understander.profiles
    assert isinstance(ranker, GeneralRanker)
    for case in cases:
        reading = reader.read(case.input)
        reading = reading.kept or reading
        excluded = [label for label, profile in enumerate(profiles) if rules_out(profile, reading)]
        order, signs = ranker.shortlist(reading, ranker.scorer.match(reading), excluded)
        yield from ((evidence, profiles[label].id == case.id) for label, evidence in zip(order, signs, strict=False))


def fit_confidence(rows: list[Row]) -> Steps:
    model = make_pipeline(
        StandardScaler(), MLPClassifier((16,), "tanh", solver="lbfgs", alpha=25, max_iter=2000, random_state=0)
    )
    return model.fit(np.array([evidence for evidence, _ in rows], np.float32), [int(right) for _, right in rows])


def main() -> None:
    rows, embed = list[Row](), general_embedder()
    for tests in progress(sorted(DATA.glob("venues/*.csv")), "Asking the venues"):
        venue = read_venue(tests.with_suffix(""))
        cases = read_tests(tests, venue, Problems())
        for count in EXAMPLE_COUNTS:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                rows += evidence_rows(understanding_only(with_examples(venue, count), Path(scratch, "b"), embed), cases)
    export_classifier(fit_confidence(rows), "evidence", MODEL / CONFIDENCE)


if __name__ == "__main__":
    main()
