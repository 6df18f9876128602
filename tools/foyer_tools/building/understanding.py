"""Puts into a bundle all that understands its venue's questions, and tells the author where that is weak."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from statistics import median

from foyer.core.model_info import MODEL_INFO
from foyer.core.venue import Classifier, is_builtin
from foyer.understanding import danger
from foyer.understanding.model_data import FOLDER, GENERAL, MODEL_DATA, OFF_TOPIC, ModelData
from foyer.understanding.ranking import CONFIDENCE, HEAD
from foyer_models.classifiers.training import train_classifier, training_items
from foyer_models.examples.example_set import ExampleSet
from foyer_models.general.indexing import INHERITS_QUESTIONS_AT, build_index, nearest_answers, write_index
from foyer_models.general.model import MODEL, THRESHOLDS, general_embedder, general_encoder, library_summary
from foyer_models.pretrained.exported import FOR_TUNING, encoder_info
from foyer_models.vectors import Embed
from foyer_tools.building.writer import BundleWriter

# With fewer examples than this for a typical answer, tuning learns their wording more than their meaning.
TUNED_FROM = 10
# It then helps if there are so many in all, or if the library knows less than this share of the answers.
TUNED_FROM_IN_ALL, KNOWN_SHARE = 500, 1 / 3
# The fewer things a venue answers, the more of what it is asked is a near miss, which a tuned encoder is too sure of.
SMALL_TUNED_ANSWERS_FROM = 0.9
MOST_LISTED = 10


def add_understanding(
    example_set: ExampleSet, classifier: Classifier, writer: BundleWriter, embed: Embed | None = None
) -> list[str]:
    """Returns advice for the author."""
    items = training_items(example_set, classifier)
    kept = {(item.texts[0], item.label) for item in items}
    examples = [example for example in example_set.examples if (example.text, example.label) in kept]
    labels = sorted({example.label for example in examples} - {OFF_TOPIC})
    index, vectors = build_index(
        example_set, examples, library_summary(example_set.language), embed or general_embedder()
    )
    writer.copy(general_encoder(), GENERAL)
    writer.write_json(f"{GENERAL}/{MODEL_INFO}", encoder_info(FOR_TUNING))
    for name in (danger.MODEL, danger.WORD_MODEL, CONFIDENCE):
        writer.copy(MODEL / name, f"{GENERAL}/{name}")
    write_index(index, vectors, writer.folder / GENERAL)
    ids = [example_set.ids[label] for label in labels]
    known = {ids[link.label] for link in index.links if link.strength >= INHERITS_QUESTIONS_AT}
    thresholds = THRESHOLDS
    if classifier != "encoder" or _is_worth_tuning(example_set, known):
        trained = train_classifier(example_set, items, classifier)
        writer.copy(trained.folder, FOLDER)
        writer.copy(trained.head, f"{FOLDER}/{HEAD}")
        thresholds = trained.thresholds
        if classifier == "encoder":
            writer.write_json(f"{FOLDER}/{MODEL_INFO}", encoder_info(FOR_TUNING))
            if _example_counts(example_set).total() < TUNED_FROM_IN_ALL:
                thresholds = replace(thresholds, answer=max(thresholds.answer, SMALL_TUNED_ANSWERS_FROM))
    renumbered = {label: number for number, label in enumerate(labels)} | {OFF_TOPIC: OFF_TOPIC}
    exact = {text: renumbered[label] for text, label in example_set.exact().items() if label in renumbered}
    sound_of = cache(example_set.language.speech.sound_of)
    sounds = tuple("".join(map(sound_of, name)) for name, _ in example_set.lexicon.names)
    writer.write_json(
        MODEL_DATA, ModelData(tuple(example_set.profiles[label] for label in labels), exact, thresholds, sounds)
    )
    return list(_advice((ids[own], ids[other]) for own, other in nearest_answers(vectors)))


def _example_counts(example_set: ExampleSet) -> Counter[str]:
    return Counter(example.id for example in example_set.venue.examples if example.id and not is_builtin(example.id))


def _is_worth_tuning(example_set: ExampleSet, known: set[str]) -> bool:
    counts = _example_counts(example_set)
    if not counts or median(counts.values()) < TUNED_FROM:
        return False
    return counts.total() >= TUNED_FROM_IN_ALL or len(known & counts.keys()) < KNOWN_SHARE * len(counts)


def _advice(alike: Iterable[tuple[str, str]]) -> Iterator[str]:
    if pairs := [pair for pair in alike if not all(map(is_builtin, pair))][:MOST_LISTED]:
        yield "These answers are asked for in much the same words. Make their questions differ more, or make them one:"
        yield from (f"  {one} and {other}" for one, other in pairs)
