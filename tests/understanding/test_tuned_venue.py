"""A venue with many examples on a subject that the library lacks is tuned once, and later changes reuse that."""

import pytest

from foyer.app.pipeline import Pipeline
from foyer.understanding.model_data import FOLDER
from foyer.understanding.ranking import HEAD
from foyer_models.classifiers.encoder import train
from foyer_tools.evaluation.calibration import understanding_only
from foyer_tools.venue_reader import read_venue
from support.tuned_venue import SHAPES, write_tuned_venue


def understood(folder, shapes=SHAPES, more=""):
    return understanding_only(read_venue(write_tuned_venue(folder / "venue", shapes, more)), folder / "bundle")


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    return understood(tmp_path_factory.mktemp("tuned"))


def test_it_is_tuned_only_with_ten_examples_an_answer(tuned, tmp_path):
    assert f"{FOLDER}/{HEAD}" in tuned
    assert f"{FOLDER}/{HEAD}" not in understood(tmp_path, "How do I {}?|I want to {}")


def test_a_new_answer_is_learnt_without_tuning_again(tuned, tmp_path, monkeypatch):
    monkeypatch.setattr(train, "train_tuned", lambda *_: pytest.fail("it was tuned again"))
    bundle = understood(tmp_path, more="shear,Page shear.,How do I shear a sheep?\n")
    assert f"{FOLDER}/{HEAD}" in bundle
    ask = Pipeline(bundle).visit().answer_text
    assert ask("how would I shear my sheep").candidates[0].id == "shear"
    assert ask("how would I warp my loom").id == "warp"
