"""Puts a venue's classifier into its bundle, and tells the author where it is weak."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from foyer.core.model_info import MODEL_INFO
from foyer.core.venue import Classifier, is_builtin
from foyer.understanding.model_data import FOLDER, HEAD, MODEL_DATA, OFF_TOPIC, ModelData
from foyer_models.classifiers.training import Trained, train_classifier
from foyer_models.examples.example_set import ExampleSet
from foyer_models.pretrained.exported import FOR_TUNING, encoder_info
from foyer_tools.building.writer import BundleWriter

ENOUGH_EXAMPLES = 6
MOST_LISTED = 10


def add_understanding(example_set: ExampleSet, classifier: Classifier, writer: BundleWriter) -> list[str]:
    """Returns advice for the author."""
    trained = train_classifier(example_set, classifier)
    writer.copy(trained.folder, FOLDER)
    writer.copy(trained.head, HEAD)
    if classifier == "encoder":
        writer.write_json(f"{FOLDER}/{MODEL_INFO}", encoder_info(FOR_TUNING))
    renumbered = {label: number for number, label in enumerate(trained.kept)} | {OFF_TOPIC: OFF_TOPIC}
    exact = {text: renumbered[label] for text, label in example_set.exact().items() if label in renumbered}
    sound_of = cache(example_set.language.speech.sound_of)
    sounds = tuple("".join(map(sound_of, name)) for name, _ in example_set.lexicon.names)
    profiles = tuple(example_set.profiles[label] for label in trained.kept)
    writer.write_json(MODEL_DATA, ModelData(profiles, exact, trained.report.thresholds, sounds))
    return list(_advice(example_set, trained))


def _advice(example_set: ExampleSet, trained: Trained) -> Iterator[str]:
    ids = [example_set.ids[label] for label in trained.kept]
    trials = [(text, ids[label], ids[best]) for text, label, best in trained.report.trials if label != OFF_TOPIC]
    own = [(text, right, given) for text, right, given in trials if not is_builtin(right)]
    mistakes = [(text, right, given) for text, right, given in own if right != given]
    if own:
        yield f"Of {len(own)} examples set aside as a test, {len(own) - len(mistakes)} led to their own answer."
    pairs = Counter(frozenset((right, given)) for _, right, given in mistakes)
    if pairs:
        yield "These answers get confused. Give them examples that differ more, or make them one answer:"
    untagged = {example.text: " ".join(example.words) for example in example_set.examples}
    for pair, _ in pairs.most_common(MOST_LISTED):
        text, right, given = next(mistake for mistake in mistakes if {*mistake[1:]} == pair)
        yield f'  {right} and {given}: "{untagged[text]}" was taken for {given}'
    counts = Counter(example_set.ids[example.label] for example in example_set.examples if example.label != OFF_TOPIC)
    missed = Counter(right for _, right, _ in mistakes)
    tried = Counter(right for _, right, _ in own)
    thin = [
        answer_id
        for answer_id, count in sorted(counts.items(), key=lambda counted: counted[1])
        if not is_builtin(answer_id) and (count < ENOUGH_EXAMPLES or missed[answer_id] > max(1, tried[answer_id] / 3))
    ]
    if thin:
        more = f", and {len(thin) - MOST_LISTED} more" if len(thin) > MOST_LISTED else ""
        listed = ", ".join(f"{answer_id} (has {counts[answer_id]})" for answer_id in thin[:MOST_LISTED])
        yield f"These answers need more examples: {listed}{more}."
