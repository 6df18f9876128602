"""Trains the danger detector's two models."""

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer

from foyer.language.language import Language
from foyer.understanding.danger import CLASSES, DANGERS, WORD_SLOTS, word_slots
from foyer_models.general.library import LOOK_ALIKE, classes, danger_sentences
from foyer_models.vectors import Embed

EVERY_NTH_HARMLESS = 5  # of the library's sentences; all of them would swamp the dangers
ALARMING_FROM, ALARMING_WEIGHT = 0.15, 2  # a harmless sentence that the first fit doubts is taught in the second


def fit_detector(language: Language, embed: Embed) -> MLPClassifier:
    plain = language.text.plain
    rows = [(plain(text), kind) for kind, texts in danger_sentences().items() for text in texts]
    rows += [(plain(text), LOOK_ALIKE) for text in language.off_topic_remarks]
    vectors = embed([text for text, _ in rows])
    labels = [0 if kind == LOOK_ALIKE else CLASSES.index(kind) for _, kind in rows]
    harmless = embed(_harmless(language))

    def fit(taught: list[int]) -> MLPClassifier:
        model = MLPClassifier((64,), alpha=0.05, tol=0.002, n_iter_no_change=4, random_state=0)
        return model.fit(np.vstack([vectors, harmless[taught]]), labels + [0] * len(taught))

    sample = list(range(0, len(harmless), EVERY_NTH_HARMLESS))
    danger = fit(sample).predict_proba(harmless)[:, -len(DANGERS) :].sum(axis=1)
    return fit(sample + np.flatnonzero(danger >= ALARMING_FROM).tolist() * ALARMING_WEIGHT)


def fit_word_detector(language: Language) -> Pipeline:
    rows = [
        (language.text.plain(text), kind in DANGERS) for kind, texts in danger_sentences().items() for text in texts
    ]
    rows += [(text, False) for text in _harmless(language)]
    slots = MultiLabelBinarizer(classes=range(WORD_SLOTS), sparse_output=True)
    words = slots.fit_transform(word_slots(text, language.text) for text, _ in rows).astype(np.float32)
    model = make_pipeline(TfidfTransformer(), LogisticRegression(C=30, class_weight={0: 1, 1: 3}, solver="liblinear"))
    return model.fit(words, [int(urgent) for _, urgent in rows])


def _harmless(language: Language) -> list[str]:
    return [text for name, texts in classes(language).items() if not name.startswith("danger.") for text in texts]
