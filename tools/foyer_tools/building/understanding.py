"""Puts into a bundle all that understands its venue's questions, and tells the author where that is weak."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from statistics import median

from foyer.core.model_info import MODEL_INFO
from foyer.core.venue import Classifier, is_builtin
from foyer.understanding import danger
from foyer.understanding.model_data import (
    FOLDER,
    GENERAL,
    MODEL_DATA,
    OFF_TOPIC,
    SHARED_GENERAL,
    SHARED_TUNED,
    ModelData,
    Thresholds,
)
from foyer.understanding.ranking import CONFIDENCE, HEAD
from foyer_models.classifiers.training import encoder_of, train_classifier, training_items
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.training_set import TrainingItem
from foyer_models.general.indexing import INHERITS_QUESTIONS_AT, build_index, nearest_answers, write_index
from foyer_models.general.model import (
    THRESHOLDS,
    general_embedder,
    general_encoder,
    library_summary,
    model_folder,
    word_detector,
)
from foyer_models.pretrained.exported import FOR_TUNING, MULTILINGUAL, encoder_info
from foyer_tools.building.writer import BundleWriter

# With fewer examples than this for a typical answer, tuning learns their wording more than their meaning.
TUNED_FROM = 10
# It then helps if there are so many in all, or if the library knows less than this share of the answers.
TUNED_FROM_IN_ALL, KNOWN_SHARE = 500, 1 / 3
# The fewer things a venue answers, the more of what it is asked is a near miss, which a tuned encoder is too sure of.
SMALL_TUNED_ANSWERS_FROM = 0.9
MOST_LISTED = 10


def add_understanding(example_sets: Sequence[ExampleSet], classifier: Classifier, writer: BundleWriter) -> list[str]:
    """There is one set for each edition, the default first. Returns advice for the author."""
    first, *others = example_sets
    items = training_items(first, classifier)
    wanted = {item.label for item in items}  # the same answers in every language, so that they can share an encoder
    lessons = [_Lesson(first, items, writer)]
    lessons += [
        _Lesson(
            one,
            _items_for(one, classifier, {first.ids[at] for at in wanted - {OFF_TOPIC}}),
            writer.of_edition(one.venue.language),
        )
        for one in others
    ]
    known, advice = lessons[0].add_general()
    for lesson in lessons[1:]:
        lesson.add_general()
    sharing = [lesson for lesson in lessons if lesson.example_set.is_multilingual]
    if sharing:
        writer.copy(general_encoder(multilingual=True), SHARED_GENERAL)
        writer.write_json(f"{SHARED_GENERAL}/{MODEL_INFO}", encoder_info(MULTILINGUAL))
    together = sharing if classifier == "encoder" else []  # these are tuned as one, and the others each alone
    groups = [([lesson], lesson.writer, FOLDER) for lesson in lessons if lesson not in together]
    if together:
        groups.append((together, writer, SHARED_TUNED))
    for group, home, folder in groups:
        thresholds = THRESHOLDS
        if classifier != "encoder" or _is_worth_tuning(first, known):
            thresholds = _add_trained(group, classifier, home, folder)
            if classifier == "encoder" and _example_counts(first).total() < TUNED_FROM_IN_ALL:
                thresholds = replace(thresholds, answer=max(thresholds.answer, SMALL_TUNED_ANSWERS_FROM))
        for lesson in group:
            lesson.add_model_data(thresholds)
    return advice


class _Lesson:
    """What one edition is taught."""

    def __init__(self, example_set: ExampleSet, items: list[TrainingItem], writer: BundleWriter) -> None:
        self.example_set, self.items, self.writer = example_set, items, writer
        kept = {(item.texts[0], item.label) for item in items}
        self._examples = [example for example in example_set.examples if (example.text, example.label) in kept]
        self._labels = sorted({example.label for example in self._examples} - {OFF_TOPIC})

    def add_general(self) -> tuple[set[str], list[str]]:
        """Returns the ids of the answers that the library knows, and advice."""
        example_set, writer, multilingual = self.example_set, self.writer, self.example_set.is_multilingual
        library = library_summary(example_set.language)
        index, vectors = build_index(example_set, self._examples, library, general_embedder(multilingual))
        if not multilingual:
            writer.copy(general_encoder(), GENERAL)
            writer.write_json(f"{GENERAL}/{MODEL_INFO}", encoder_info(FOR_TUNING))
        for name in (danger.MODEL, CONFIDENCE):
            writer.copy(model_folder(multilingual) / name, f"{GENERAL}/{name}")
        if (by_words := word_detector(example_set.language)).exists():
            writer.copy(by_words, f"{GENERAL}/{danger.WORD_MODEL}")
        write_index(index, vectors, writer.folder / GENERAL)
        ids = [example_set.ids[label] for label in self._labels]
        known = {ids[link.label] for link in index.links if link.strength >= INHERITS_QUESTIONS_AT}
        return known, list(_advice((ids[own], ids[other]) for own, other in nearest_answers(vectors)))

    def add_model_data(self, thresholds: Thresholds) -> None:
        example_set = self.example_set
        renumbered = {label: number for number, label in enumerate(self._labels)} | {OFF_TOPIC: OFF_TOPIC}
        exact = {text: renumbered[label] for text, label in example_set.exact().items() if label in renumbered}
        sound_of = cache(example_set.language.speech.sound_of)
        sounds = tuple("".join(map(sound_of, name)) for name, _ in example_set.lexicon.names)
        profiles = tuple(example_set.profiles[label] for label in self._labels)
        self.writer.write_json(MODEL_DATA, ModelData(profiles, exact, thresholds, sounds, example_set.is_multilingual))


def _items_for(example_set: ExampleSet, classifier: Classifier, ids: set[str]) -> list[TrainingItem]:
    """For just these answers."""
    wanted = {label for label, answer_id in enumerate(example_set.ids) if answer_id in ids} | {OFF_TOPIC}
    items = [item for item in training_items(example_set, classifier) if item.label in wanted]
    lacking = wanted - {item.label for item in items} - {OFF_TOPIC}
    return items + [TrainingItem((one.text,), one.label) for one in example_set.examples if one.label in lacking]


def _add_trained(lessons: list[_Lesson], classifier: Classifier, writer: BundleWriter, folder: str) -> Thresholds:
    example_set = lessons[0].example_set
    items = {(item.texts[0], item.label): item for lesson in lessons[1:] for item in lesson.items}
    known = {(item.texts[0], item.label) for item in lessons[0].items}
    trained = train_classifier(
        example_set, [*lessons[0].items, *(items[key] for key in items if key not in known)], classifier
    )
    writer.copy(trained.folder, folder)
    writer.copy(trained.head, f"{folder}/{HEAD}")
    if classifier == "encoder":
        writer.write_json(f"{folder}/{MODEL_INFO}", encoder_info(encoder_of(example_set)))
    return trained.thresholds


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
