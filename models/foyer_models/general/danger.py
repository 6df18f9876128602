"""Trains the danger detector's two models."""

import csv
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer

from foyer.language.language import Language
from foyer.understanding.danger import CLASSES, DANGERS, WORD_SLOTS, word_slots
from foyer_models.general.library import (
    DATA,
    LOOK_ALIKE,
    classes,
    danger_sentences,
    in_normal_form,
    small_talk,
    translations,
)
from foyer_models.vectors import Embed

EVERY_NTH_HARMLESS = 5  # of the library's sentences; all of them would swamp the dangers
ALARMING_FROM, ALARMING_WEIGHT = 0.15, 2  # a harmless sentence that the first fit doubts is taught in the second


def fit_detector(languages: Sequence[Language], embed: Embed) -> MLPClassifier:
    rows = [row for language in languages for row in _labelled(language)]
    rows += [(language.text.plain(text), LOOK_ALIKE) for language in languages for text in language.off_topic_remarks]
    if len(languages) > 1:  # its encoder has met few of the long stories that people tell before a question
        rows += [(language.text.plain(text), LOOK_ALIKE) for language in languages for text in _asked(language)]
    vectors = embed([text for text, _ in rows])
    labels = [0 if kind == LOOK_ALIKE else CLASSES.index(kind) for _, kind in rows]
    harmless = embed([text for language in languages for text in _harmless(language, few=len(languages) > 1)])

    def fit(taught: list[int]) -> MLPClassifier:
        model = MLPClassifier((64,), alpha=0.05, tol=0.002, n_iter_no_change=4, random_state=0)
        return model.fit(np.vstack([vectors, harmless[taught]]), labels + [0] * len(taught))

    sample = list(range(0, len(harmless), EVERY_NTH_HARMLESS if len(languages) == 1 else 2))
    danger = fit(sample).predict_proba(harmless)[:, -len(DANGERS) :].sum(axis=1)
    return fit(sample + np.flatnonzero(danger >= ALARMING_FROM).tolist() * ALARMING_WEIGHT)


def fit_word_detector(language: Language) -> Pipeline:
    rows = [(text, kind in DANGERS) for text, kind in _labelled(language)]
    rows += [(text, False) for text in _harmless(language)]
    slots = MultiLabelBinarizer(classes=range(WORD_SLOTS), sparse_output=True)
    words = slots.fit_transform(word_slots(text, language.text) for text, _ in rows).astype(np.float32)
    model = make_pipeline(TfidfTransformer(), LogisticRegression(C=30, class_weight={0: 1, 1: 3}, solver="liblinear"))
    return model.fit(words, [int(urgent) for _, urgent in rows])


def _labelled(language: Language) -> list[tuple[str, str]]:
    """Each sentence in normal form, and its kind."""
    rows = [(text, kind) for kind, texts in danger_sentences().items() for text in texts]
    if language.code != "en":
        kinds = dict(rows)
        rows = [(text, kinds[english]) for english, text in translations(language.code, "danger") if english in kinds]
    return [(language.text.plain(text), kind) for text, kind in rows]


def _harmless(language: Language, few: bool = False) -> list[str]:
    if language.code != "en":
        written = [text for _, text in translations(language.code, "needs")]
        written += _asked(language)
        written += [text for texts in small_talk(language).values() for text in texts]
        return [in_normal_form(text, language) for text in written]
    english = [text for name, texts in classes(language).items() if not name.startswith("danger.") for text in texts]
    return english[:: EVERY_NTH_HARMLESS if few else 1]


def _asked(language: Language) -> list[str]:
    """The questions of the invented venues, none of which is an emergency."""
    files = (
        path for path in sorted(DATA.glob("venues/*.csv")) if (path.stem.partition(".")[2] or "en") == language.code
    )
    return [row["input"] for path in files for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())]
