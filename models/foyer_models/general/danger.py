"""Trains the danger detector, on the general encoder's vectors."""

import numpy as np
from sklearn.neural_network import MLPClassifier

from foyer.language.language import Language
from foyer.understanding.danger import CLASSES
from foyer_models.general.library import LOOK_ALIKE, classes, danger_sentences
from foyer_models.vectors import Embed

HARMLESS_PER_CLASS = 4  # of each need and each kind of small talk


def fit_detector(language: Language, embed: Embed) -> MLPClassifier:
    plain = language.text.plain
    rows = [(plain(text), kind) for kind, texts in danger_sentences().items() for text in texts]
    rows += [(plain(text), LOOK_ALIKE) for text in language.off_topic_remarks]
    for name, texts in classes(language).items():
        rows += (
            []
            if name.startswith("danger.")
            else [(text, LOOK_ALIKE) for text in texts[:: len(texts) // HARMLESS_PER_CLASS]]
        )
    labels = np.array([0 if kind == LOOK_ALIKE else CLASSES.index(kind) for _, kind in rows])
    return MLPClassifier((64,), alpha=0.05, max_iter=40, random_state=0).fit(embed([text for text, _ in rows]), labels)
