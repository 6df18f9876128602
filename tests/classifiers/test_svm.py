import itertools
import subprocess
import sys

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.svm import SVC

from foyer.core.inference import open_model
from foyer.understanding.scorers.svm import SvmScorer
from foyer_models.classifiers.svm import machines, train_svm
from foyer_models.classifiers.svm.machines import Machines
from foyer_models.classifiers.svm.platt import fit_sigmoids
from foyer_models.classifiers.svm.training import count_words, fit_svm
from support.english import plain, words

FRAMES = ["{}", "please {}", "excuse me {}", "can you tell me {}", "{} today"]
PHRASINGS = [
    ["where is the café", "where can I get a coffee", "is there a café"],
    ["when do you open", "when do you close"],
    ["where is the toilet"],
    ["how much is a ticket", "what does a ticket cost"],
]
TEXTS = [plain(frame.format(phrase)) for phrases in PHRASINGS for phrase in phrases for frame in FRAMES]
LABELS = np.array([label for label, phrases in enumerate(PHRASINGS) for _ in range(len(phrases) * len(FRAMES))])
DICTIONARY = sorted({word for text in TEXTS for word in words(text)})
COUNTS = count_words(TEXTS, DICTIONARY)
UNSEEN = ["i want a coffee", "what time do you close", "toilet please", "ticket ticket cost"]


@pytest.mark.parametrize(("degree", "cost"), [(2, 100), (3, 0.01), (6, 1)])
def test_the_machines_are_the_papers_equations(degree, cost):
    counts, unseen = COUNTS.toarray(), count_words(UNSEEN, DICTIONARY)
    idf = np.log(4 / sum(counts[label == LABELS].any(axis=0) for label in range(4)))

    def polynomial(left, right):
        return ((left * idf) @ (right * idf).T + 1) ** degree

    def normalised(left, right):
        lengths = np.outer(polynomial(left, left).diagonal(), polynomial(right, right).diagonal())
        return polynomial(left, right) / np.sqrt(lengths)

    decisions = Machines(COUNTS, LABELS, 4, degree, cost).decisions(unseen)
    for label in range(4):
        own = label == LABELS
        costs = {1: cost * np.mean(~own), -1: cost * np.mean(own)}
        machine = SVC(kernel=normalised, C=1, class_weight=costs).fit(counts, np.where(own, 1, -1))
        np.testing.assert_allclose(decisions[:, label], machine.decision_function(unseen.toarray()), atol=2e-3)


def test_the_sigmoids_are_platts():
    chance = np.random.default_rng(0)
    labels = np.repeat([0, 1], [80, 20])
    points = chance.normal(size=(100, 2)) + labels[:, None]
    machine = SVC().fit(points, labels)
    expected = CalibratedClassifierCV(FrozenEstimator(machine)).fit(points, labels).predict_proba(points)
    decisions = np.outer(machine.decision_function(points), [-1, 1])
    np.testing.assert_allclose(fit_sigmoids(decisions, labels).probabilities(decisions), expected, atol=1e-4)


@pytest.mark.parametrize(("degree", "cost"), list(itertools.product([2, 6], [1e-5, 1, 1e4])))
def test_onnx_agrees_with_the_trained_model(degree, cost):
    svm, _ = fit_svm(COUNTS, LABELS, 4, degree, cost)
    session = open_model(svm.to_onnx())
    counts = count_words([*TEXTS, *UNSEEN, "nothing known"], DICTIONARY)
    exported = [session.run(None, {"counts": row})[0] for row in counts.toarray().astype(np.float32)]
    np.testing.assert_allclose(exported, svm.predict_proba(counts), atol=1e-4)


def test_understands_unseen_questions_without_scikit_learn(tmp_path):
    held_out = train_svm(TEXTS, LABELS, 4, tmp_path)
    assert (held_out.argmax(axis=1) == LABELS).mean() > 0.9
    program = f"""
import pathlib, sys
from foyer.understanding.scorers.svm import SvmScorer
print([int(SvmScorer(pathlib.Path(sys.argv[1])).scores(text).argmax()) for text in {UNSEEN}], "sklearn" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True, check=True)
    assert printed.stdout.strip() == "[0, 1, 2, 3] False"


def test_unknown_words_lower_every_score_alike(tmp_path):
    held_out = train_svm([*TEXTS, "toilet cat likes cheese"], [*LABELS, 2], 4, tmp_path)
    assert held_out[-1].max() <= 1 / 4
    scorer = SvmScorer(tmp_path)
    np.testing.assert_allclose(scorer.scores("ticket purple monkey dishwasher"), scorer.scores("ticket") / 4)


def test_a_large_venue_trains_each_machine_on_its_nearest_rivals(tmp_path, monkeypatch):
    monkeypatch.setattr(machines, "WHOLE_KERNEL_EXAMPLES", 12)
    monkeypatch.setattr(machines, "NEAREST_RIVALS", 15)
    trained = Machines(COUNTS, LABELS, 4, 2, 100)
    assert np.diff(trained.duals.indptr).max() <= 12 + 15
    assert trained.decisions(count_words(UNSEEN, DICTIONARY)).argmax(axis=1).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "classes",
    [
        [["where is the café"]],
        [["where is the café"], ["when do you open"]],
        [["toilets", "I need the loo"], ["parking", "where do cars go"], ["wifi password", "how to get online"]],
        [
            ["where is the café"],
            [],
            ["when do you open", "opening hours"],
            [frame.format("tickets") for frame in FRAMES],
        ],
    ],
)
def test_classes_with_few_examples_still_win_their_own(tmp_path, classes):
    texts = [text for examples in classes for text in examples]
    labels = [label for label, examples in enumerate(classes) for _ in examples]
    held_out = train_svm(texts, labels, len(classes), tmp_path)
    scores = np.array([SvmScorer(tmp_path).scores(text) for text in [*texts, "", "unheard of"]])
    assert scores[: len(texts)].argmax(axis=1).tolist() == labels
    assert held_out.shape == (len(texts), len(classes))
    for values in (held_out, scores):
        assert values.dtype == np.float32
        assert ((values >= 0) & (values <= 1)).all()
