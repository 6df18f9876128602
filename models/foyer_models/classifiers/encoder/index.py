"""Writes what the tuned encoder's scorer reads beside the model: each answer's direction, examples and words."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from foyer.understanding.model_data import OFF_TOPIC
from foyer.understanding.scorers.encoder import DIRECTIONS, EXAMPLES, WORDS, WordIndex, terms
from foyer_models.examples.training_set import TrainingItem
from foyer_models.graph import Weights
from foyer_models.vectors import KeptVectors

MOST_KEPT, MOST_KEPT_IN_ALL = 100, 30_000  # example vectors, for one answer and for the venue


def _by_label(items: Sequence[TrainingItem], class_count: int) -> list[list[str]]:
    texts: list[list[str]] = [[] for _ in range(class_count)]
    for item in items:
        if item.label != OFF_TOPIC:
            texts[item.label] += item.texts
    return texts


def example_vectors(encoder: Path, items: Sequence[TrainingItem], class_count: int, most: int) -> list[Weights]:
    most = min(most, MOST_KEPT_IN_ALL // class_count)
    kept = [own[:: 1 + (len(own) - 1) // most] for own in _by_label(items, class_count)]
    vectors = KeptVectors(encoder)([text for own in kept for text in own])
    return np.split(vectors, np.cumsum([*map(len, kept)])[:-1])


def centres(vectors: list[Weights]) -> Weights:
    return _unit(np.array([own.mean(axis=0) for own in vectors]))


def _unit(vectors: Weights) -> Weights:
    unit: Weights = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit


def save_index(items: Sequence[TrainingItem], directions: Sequence[Weights | None], folder: Path) -> None:
    vectors = example_vectors(folder, items, len(directions), MOST_KEPT)
    np.save(
        folder / DIRECTIONS,
        [
            own if learnt is None else (learnt + own) / 2
            for learnt, own in zip(directions, centres(vectors), strict=True)
        ],
    )
    np.save(folder / EXAMPLES, np.vstack(vectors))
    starts = np.cumsum([0, *map(len, vectors)]).tolist()
    (folder / WORDS).write_bytes(msgspec.json.encode(_index_words(items, len(directions), starts)))


def _index_words(items: Sequence[TrainingItem], class_count: int, example_starts: list[int]) -> WordIndex:
    counter = TfidfVectorizer(analyzer=lambda own: [term for text in own for term in terms(text)], sublinear_tf=True)
    matrix = counter.fit_transform(_by_label(items, class_count)).tocsc()
    return WordIndex(
        {term: int(number) for term, number in counter.vocabulary_.items()},
        counter.idf_.round(3).tolist(),
        matrix.indptr.tolist(),
        matrix.indices.tolist(),
        matrix.data.round(4).tolist(),
        example_starts,
    )
