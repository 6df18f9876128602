import numpy as np
from sklearn.kernel_ridge import KernelRidge

from foyer_tools.studio import learner
from foyer_tools.studio.learner import Learner


def clusters(count, seed=0):
    chooser = np.random.default_rng(seed)
    labels = chooser.integers(5, size=count)
    vectors = np.eye(16)[labels] + chooser.normal(0, 0.1, (count, 16))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32), labels.tolist()


def test_learning_and_forgetting_one_by_one_gives_what_a_fresh_fit_does(monkeypatch):
    monkeypatch.setattr(learner, "SPARE_EXAMPLES", 3)
    monkeypatch.setattr(learner, "BLOCK", 7)
    (vectors, labels), (questions, _) = clusters(60), clusters(40, seed=1)
    ours = Learner(questions)
    ours.learn(vectors[:30], labels[:30])
    ours.learn(questions[:9], [4] * 9)
    ours.forget(20)
    for row in range(20, 60):
        ours.learn(vectors[row : row + 1], labels[row : row + 1])
    theirs = KernelRidge(alpha=learner.LABEL_NOISE, kernel="rbf", gamma=learner.SHARPNESS / 2)
    expected = theirs.fit(vectors, np.eye(5)[labels]).predict(questions)
    assert np.allclose(ours.scores, expected, atol=1e-3)
    assert np.allclose(ours.score(questions), expected, atol=1e-3)


def test_it_asks_about_what_it_has_not_met_and_then_moves_on():
    (vectors, labels), (questions, truth) = clusters(60), clusters(100, seed=1)
    known = [row for row, label in enumerate(labels) if label < 3]
    ours = Learner(questions)
    ours.learn(vectors[known], [labels[row] for row in known])
    asked = []
    for _ in range(2):
        asked.append(truth[row := int(ours.usefulness().argmax())])
        ours.learn(questions[row : row + 1], asked[-1:])
    assert sorted(asked) == [3, 4]
