"""Trains a confidence model on small invented venues: python -m foyer_tools.evaluation.calibration [--multilingual]"""

import argparse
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

from foyer.core.bundle import Bundle
from foyer.core.venue import Venue, is_builtin
from foyer.language.loading import language_of
from foyer.understanding.near_miss import rules_out
from foyer.understanding.ranking import CONFIDENCE, GeneralRanker
from foyer.understanding.reader import Reader
from foyer.understanding.understander import Understander
from foyer_models.examples.example_set import example_sets
from foyer_models.general.library import DATA
from foyer_models.general.model import model_folder
from foyer_models.progress import progress
from foyer_models.sklearn_export import export_classifier
from foyer_tools.building.understanding import add_understanding
from foyer_tools.building.word_table import add_word_table
from foyer_tools.building.writer import add_venue, write_bundle
from foyer_tools.evaluation.cases import Case, read_tests
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader import read_venue

EXAMPLE_COUNTS = (1, 3, 10)
# Examples for each answer in English, and in the language that is asked in.
TRANSLATED_COUNTS = ((1, 0), (3, 0), (1, 1), (0, 1), (0, 3))
Row = tuple[list[float], bool]  # the evidence for one answer to one question, and whether that answer is right


def with_examples(venue: Venue, most: int) -> Venue:
    """The venue as it would be, had its staff written only the first few examples of each answer."""
    seen: Counter[str | None] = Counter()

    def is_kept(answer_id: str | None) -> bool:
        seen[answer_id] += 1
        return seen[answer_id] <= most or is_builtin(answer_id or "")

    return replace(venue, examples=tuple(example for example in venue.examples if is_kept(example.id)))


def understanding_only(venue: Venue, folder: Path) -> Bundle:
    """A bundle that takes typed questions, and has no voice."""
    with write_bundle(folder) as writer:
        add_venue(venue, writer)
        add_understanding(taught := example_sets(venue), venue.settings.classifier, writer)
        add_word_table(taught, writer)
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


def _trials(tests: Path) -> Iterator[tuple[Venue, str]]:
    """The venue with more or fewer examples, and the language of the questions. VENUE.sv.csv has Swedish ones."""
    name, _, tag = tests.stem.partition(".")
    whole = read_venue(tests.with_name(name))
    english = replace(whole, settings=replace(whole.settings, languages=("en",)), editions=())
    if not tag:
        yield from ((with_examples(english, count), "en") for count in EXAMPLE_COUNTS)
        return
    (edition,) = whole.editions
    for in_english, own in TRANSLATED_COUNTS:
        if in_english:
            yield replace(with_examples(whole, in_english), editions=(with_examples(edition, own),)), tag
        else:
            yield replace(with_examples(edition, own), settings=replace(edition.settings, languages=(tag,))), tag


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--multilingual", action="store_true", help="the one for every language but English")
    multilingual, rows = parser.parse_args().multilingual, list[Row]()
    files = [path for path in sorted(DATA.glob("venues/*.csv")) if ("." in path.stem) == multilingual]
    for tests in progress(files, "Asking the venues"):
        for venue, tag in _trials(tests):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                bundle = understanding_only(venue, Path(scratch, "bundle"))
                rows += evidence_rows(bundle.edition(tag), read_tests(tests, venue, Problems()))
    export_classifier(fit_confidence(rows), "evidence", model_folder(multilingual) / CONFIDENCE)


if __name__ == "__main__":
    main()
