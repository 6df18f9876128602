"""Trains whichever classifier a venue chose, once for each set of examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from foyer.core.encoder import open_encoder
from foyer.core.inference import on_all_cores
from foyer.core.venue import Classifier, is_builtin
from foyer.language.text import TextRules
from foyer.understanding.contest import SCALES, Judge, open_scorer
from foyer.understanding.model_data import OFF_TOPIC, Thresholds
from foyer_models.cache import cached
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.training_set import TrainingItem, training_set
from foyer_models.pretrained.catalogue import encoder_key
from foyer_models.pretrained.exported import FOR_TUNING, frozen_encoder

RECIPE, HEAD_RECIPE = 2, 2  # raise one when its training changes, so that cached results are not reused


@dataclass(frozen=True)
class Report:
    thresholds: Thresholds
    trials: list[tuple[str, int, int]]  # each held-out example, its label, and the label that it got


@dataclass(frozen=True)
class Trained:
    folder: Path  # the classifier's files
    head: Path
    kept: list[int]  # the example_set's labels that the classifier has, in its order
    report: Report


def train_classifier(example_set: ExampleSet, classifier: Classifier) -> Trained:
    items = training_set(example_set, _closeness_of_meaning if classifier == "encoder" else _closeness_of_words)
    kept = sorted({item.label for item in items} - {OFF_TOPIC})
    renumbered = {label: number for number, label in enumerate(kept)} | {OFF_TOPIC: OFF_TOPIC}
    items = [replace(item, label=renumbered[item.label]) for item in items]
    ids = [example_set.ids[label] for label in kept]
    inputs = RECIPE, classifier, encoder_key(FOR_TUNING), ids, items
    folder = cached(
        "classifier",
        inputs,
        lambda folder: _train(classifier, items, ids, example_set.language.text, folder),
        prune=True,
    )
    head = cached("head", (HEAD_RECIPE, folder.name), lambda head: _train_head(classifier, items, ids, folder, head))
    report = msgspec.json.decode((head / "report.json").read_bytes(), type=Report)
    return Trained(folder / "model", head / "head.onnx", kept, report)


def _train(classifier: Classifier, items: list[TrainingItem], ids: list[str], text: TextRules, folder: Path) -> None:
    model = folder / "model"
    model.mkdir()
    if classifier == "encoder":
        from foyer_models.classifiers.encoder.train import train_tuned

        # An id such as "lost_property" says what the answer is about, and outlasts edits to its wording.
        names = [TrainingItem((text.plain(name),), label) for label, name in enumerate(ids) if _is_telling(name)]
        held_out, scores = train_tuned(items, names, len(ids), model)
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
    results = [(item.texts[0], item.label, trial.best) for item, trial in zip(tried, trials, strict=True)]
    (folder / "report.json").write_bytes(msgspec.json.encode(Report(set_thresholds(head, trials), results)))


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


def _closeness_of_meaning(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.float32]:
    def compare(folder: Path) -> None:
        encoder = open_encoder(frozen_encoder())
        ours, theirs = (np.array([*on_all_cores(encoder.embed, side)]) for side in (texts, others))
        np.save(folder / "closeness.npy", (ours @ theirs.T).max(axis=1))

    closeness: NDArray[np.float32] = np.load(cached("closeness", (texts, others), compare) / "closeness.npy")
    return closeness


def _closeness_of_words(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.float32]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = TfidfVectorizer(analyzer=str.split).fit_transform([*texts, *others])
    closeness: NDArray[np.float32] = (vectors[: len(texts)] @ vectors[len(texts) :].T).max(axis=1).toarray().ravel()
    return closeness
