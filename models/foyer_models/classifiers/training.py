"""Trains whichever classifier a venue chose, once for each set of examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from foyer.core.venue import Classifier, is_builtin
from foyer.language.text import TextRules
from foyer.understanding.contest import SCALES, Judge, open_scorer
from foyer.understanding.model_data import OFF_TOPIC, Thresholds
from foyer_models.cache import cached
from foyer_models.classifiers.encoder.reuse import taught_by, teach_again
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.training_set import TrainingItem, training_set
from foyer_models.general.model import general_encoder
from foyer_models.pretrained.catalogue import encoder_key
from foyer_models.pretrained.exported import FOR_SEARCH, FOR_TUNING, MULTILINGUAL, frozen_encoder
from foyer_models.taught import TAUGHT, nearest_result, note_taught, read_taught
from foyer_models.vectors import KeptVectors

RECIPE, HEAD_RECIPE = 2, 3  # raise one when its training changes, so that cached results are not reused


@dataclass(frozen=True)
class Trained:
    folder: Path  # the classifier's files
    head: Path
    thresholds: Thresholds


def encoder_of(example_set: ExampleSet) -> str:
    return MULTILINGUAL if example_set.is_multilingual else FOR_TUNING


def training_items(example_set: ExampleSet, classifier: Classifier) -> list[TrainingItem]:
    by_meaning = partial(_closeness_of_meaning, MULTILINGUAL if example_set.is_multilingual else FOR_SEARCH)
    return training_set(example_set, by_meaning if classifier == "encoder" else _closeness_of_words)


def train_classifier(example_set: ExampleSet, items: list[TrainingItem], classifier: Classifier) -> Trained:
    """Its labels are the items', renumbered in order."""
    kept = sorted({item.label for item in items} - {OFF_TOPIC})
    renumbered = {label: number for number, label in enumerate(kept)} | {OFF_TOPIC: OFF_TOPIC}
    items = [replace(item, label=renumbered[item.label]) for item in items]
    ids = [example_set.ids[label] for label in kept]
    encoder = encoder_of(example_set)
    adapted = [general_encoder(multilingual=True).name] if example_set.is_multilingual else []
    recipe = RECIPE, classifier, encoder_key(encoder), *adapted
    taught = taught_by((recipe, HEAD_RECIPE), items, ids)
    tuned = nearest_result("classifier", taught) if classifier == "encoder" else None
    if tuned and taught != read_taught(tuned):
        model = cached("retaught", (tuned.name, ids, items), partial(teach_again, tuned, items, ids), prune=True)
    else:
        train = partial(_train, classifier, items, ids, example_set.language.text, encoder)
        tuned = cached("classifier", (*recipe, ids, items), train, prune=True)
        model = tuned / "model"
    head = cached("head", (HEAD_RECIPE, tuned.name), partial(_train_head, classifier, items, ids, tuned))
    if model.parent == tuned and not (tuned / TAUGHT).exists():  # only now that it has a head can it be built upon
        note_taught(taught, tuned)
    return Trained(
        model, head / "head.onnx", msgspec.json.decode((head / "thresholds.json").read_bytes(), type=Thresholds)
    )


def _train(
    classifier: Classifier, items: list[TrainingItem], ids: list[str], text: TextRules, encoder: str, folder: Path
) -> None:
    model = folder / "model"
    model.mkdir()
    if classifier == "encoder":
        from foyer_models.classifiers.encoder.train import train_tuned

        # An id such as "lost_property" says what the answer is about, and outlasts edits to its wording.
        names = [TrainingItem((text.plain(name),), label) for label, name in enumerate(ids) if _is_telling(name)]
        held_out, scores = train_tuned(items, names, len(ids), encoder, model)
    else:
        held_out, scores = _train_on_words(classifier, items, len(ids), model)
    np.savez(folder / "held.npz", held_out=held_out, scores=scores)


def _train_head(classifier: Classifier, items: list[TrainingItem], ids: list[str], trained: Path, folder: Path) -> None:
    from foyer_models.classifiers.confidence import Trial, fit_head, set_thresholds
    from foyer_models.sklearn_export import export_classifier

    held_out, scores = np.load(trained / "held.npz").values()
    judge = Judge(classifier, ids)
    tried = [items[index] for index in held_out]
    contests = [judge(row) for row in scores]
    trials = [Trial(item.label, contest.best, contest.evidence) for item, contest in zip(tried, contests, strict=True)]
    head = fit_head(trials, SCALES[classifier])
    export_classifier(head, "evidence", folder / "head.onnx")
    (folder / "thresholds.json").write_bytes(msgspec.json.encode(set_thresholds(head, trials)))


def _train_on_words(
    classifier: Classifier, items: list[TrainingItem], class_count: int, folder: Path
) -> tuple[list[int], NDArray[np.float32]]:
    """The papers' methods learn no off-topic class, so every off-topic remark is a fair trial."""
    if classifier == "svm":
        from foyer_models.classifiers.svm import train_svm as train
    else:
        from foyer_models.classifiers.overlap import train_overlap as train
    taught = [index for index, item in enumerate(items) if item.label != OFF_TOPIC]
    remarks = [index for index, item in enumerate(items) if item.label == OFF_TOPIC]
    scores = train([items[i].texts[0] for i in taught], [items[i].label for i in taught], class_count, folder)
    scorer = open_scorer(classifier, folder)
    return taught + remarks, np.vstack([scores, *(scorer.scores(items[index].texts[0]) for index in remarks)])


def _is_telling(answer_id: str) -> bool:
    return not is_builtin(answer_id) and not any(map(str.isdigit, answer_id)) and len(answer_id) > 3


def _closeness_of_meaning(encoder: str, texts: Sequence[str], others: Sequence[str]) -> NDArray[np.float32]:
    embed = KeptVectors(frozen_encoder(encoder))
    closeness: NDArray[np.float32] = (embed(texts) @ embed(others).T).max(axis=1)
    return closeness


def _closeness_of_words(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.float32]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = TfidfVectorizer(analyzer=str.split).fit_transform([*texts, *others])
    closeness: NDArray[np.float32] = (vectors[: len(texts)] @ vectors[len(texts) :].T).max(axis=1).toarray().ravel()
    return closeness
