"""Whether the studio's order teaches with 750 labels what a random order teaches with 1,500.

    learning_curve.py CLINC150

Each run starts from 3 examples an answer, and takes the rest of venue-100 as the log. One label is one question:
nothing is gained from grouping. The order is the studio's own. The score is the top answer on dev.csv, from
scikit-learn's logistic regression on the frozen encoder's vectors, which has no part in choosing the questions.
"""

import csv
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from foyer.core.encoder import open_encoder
from foyer.language.loading import load
from foyer_models.cache import cached
from foyer_models.pretrained.exported import frozen_encoder
from foyer_tools.studio.learner import Floats, Learner

FIRST_EXAMPLES = 3
STUDIO_LABELS, RANDOM_LABELS = 750, 1500
POINTS = (0, 375, STUDIO_LABELS, RANDOM_LABELS)
STARTS = 3
SHUFFLES = 2  # of each start's log
REGULARISATION = 50  # scikit-learn's C


def read(path: Path, column: str) -> tuple[Floats, list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["id"]]
    texts, model = [load("en-GB").text.plain(row[column]) for row in rows], frozen_encoder()

    def embed(folder: Path) -> None:
        np.save(folder / "vectors.npy", np.array(list(map(open_encoder(model).embed, texts))))

    return np.load(cached("learning-curve", (model.name, texts), embed) / "vectors.npy"), [row["id"] for row in rows]


def studio_order(vectors: Floats, labels: np.ndarray, first: np.ndarray, log: np.ndarray) -> np.ndarray:
    learner, chosen = Learner(vectors[log]), list[int]()
    learner.learn(vectors[first], labels[first].tolist())
    for _ in range(STUDIO_LABELS):
        usefulness = learner.usefulness()
        usefulness[chosen] = -np.inf
        chosen.append(int(usefulness.argmax()))
        learner.learn(vectors[log[chosen[-1:]]], labels[log[chosen[-1:]]].tolist())
    return log[chosen]


def curve(score: Callable[[np.ndarray], float], first: np.ndarray, order: np.ndarray) -> list[float]:
    return [score(np.concatenate([first, order[:count]])) for count in POINTS if count <= len(order)]


def main(data: Path) -> int:
    (vectors, ids), (tests, test_ids) = (
        read(data / "venue-100/questions.csv", "question"),
        read(data / "dev.csv", "input"),
    )
    names, labels = np.unique(ids, return_inverse=True)

    def score(rows: np.ndarray) -> float:
        model = LogisticRegression(C=REGULARISATION, class_weight="balanced", max_iter=500)
        return 100 * float(np.mean(names[model.fit(vectors[rows], labels[rows]).predict(tests)] == test_ids))

    print(f"{'Labels':<18}" + "".join(f"{count:>8,}" for count in POINTS))
    curves: dict[str, list[list[float]]] = {"studio": [], "random": []}
    for seed in range(STARTS):
        chooser = np.random.default_rng(seed)
        by_answer = (np.flatnonzero(labels == label) for label in range(len(names)))
        first = np.concatenate([chooser.permutation(rows)[:FIRST_EXAMPLES] for rows in by_answer])
        log = np.setdiff1d(np.arange(len(labels)), first)
        orders = [("random", chooser.permutation(log)) for _ in range(SHUFFLES)]
        for name, order in [("studio", studio_order(vectors, labels, first, chooser.permutation(log))), *orders]:
            curves[name].append(curve(score, first, order))
            show(f"start {seed + 1}, {name}", curves[name][-1])
    studio, random = (np.mean(runs, axis=0).tolist() for runs in curves.values())
    show("mean, studio", studio)
    show("mean, random", random)
    reached = studio[-1] >= random[-1]
    print(
        f"{'Reached' if reached else 'SHORT'}: {studio[-1]:.1f}% with {STUDIO_LABELS:,} labels in the studio's order, "
        f"{random[-1]:.1f}% with {RANDOM_LABELS:,} in a random one."
    )
    return 0 if reached else 1


def show(title: str, scores: list[float]) -> None:
    print(f"{title:<18}" + "".join(f"{score:>7.1f}%" for score in scores), flush=True)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 and Path(sys.argv[1]).is_dir() else __doc__)
