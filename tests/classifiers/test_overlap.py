import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.understanding.scorers.overlap import OverlapScorer
from foyer_models.classifiers.overlap import train_overlap
from support.english import plain

TEXTS = ["where is the cafe", "which way to the cafe from the door", "when do you open", "when do you close"]
LABELS = [0, 0, 1, 1]


@pytest.fixture(scope="module")
def scorer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("overlap")
    train_overlap(TEXTS, LABELS, 3, folder)
    return OverlapScorer(folder)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("WHERE IS THE CAFE", [1, 0, 0]),
        ("the café", [2 / 4, 0, 0]),  # over the example's length
        ("when do you open the café on Sundays", [2 / 8, 4 / 8, 0]),  # over the question's length
        ("the the the the", [1 / 4, 0, 0]),  # a word coincides only as often as the example has it
        ("?", [0, 0, 0]),
    ],
)
def test_each_class_gets_its_best_examples_score(scorer, text, expected):
    np.testing.assert_allclose(scorer.scores(plain(text)), expected)


def test_held_out_scores_leave_the_example_itself_out(tmp_path):
    held_out = train_overlap(TEXTS, LABELS, 2, tmp_path)
    np.testing.assert_allclose(held_out, [[2 / 8, 0], [2 / 8, 0], [0, 3 / 4], [0, 3 / 4]])


@given(st.text(max_size=60))
def test_any_text_scores_from_0_to_1(scorer, text):
    scores = scorer.scores(text)
    assert scores.dtype == np.float32
    assert ((scores >= 0) & (scores <= 1)).all()
