"""Chooses what a classifier trains on: the venue's examples, and those inherited ones that do not compete with them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foyer.core.venue import is_builtin
from foyer.understanding.model_data import OFF_TOPIC
from foyer_models.examples.example_set import ExampleSet
from foyer_models.examples.tagged import TaggedExample, grouped

SAME_QUESTION = 0.72  # an inherited example this like one of the venue's is left to the venue
SAME_ANSWER = 0.62  # and so is all of a small-talk answer, if its examples are typically this like them
MAYBE_ON_TOPIC = 0.55  # a general remark this like any example is not taught as off topic
VARIANTS = 3  # of an example that names an entry
ENOUGH_EXAMPLES = 150  # an answer with this many needs no variants
MOST_COMPARED = 6000

# For each text of the first list, how like the closest of the second it is, from 0 to 1.
Closeness = Callable[[Sequence[str], Sequence[str]], NDArray[np.float32]]


@dataclass(frozen=True)
class TrainingItem:
    texts: tuple[str, ...]  # an example, then its variants; they are held out together
    label: int
    inherited: bool = False  # a general off-topic remark, not the author's


def training_set(example_set: ExampleSet, closeness: Closeness) -> list[TrainingItem]:
    """An inherited answer that the venue's own replace has no item."""
    inherited = {label for label, answer_id in enumerate(example_set.ids) if is_builtin(answer_id)}
    by_label = grouped(example_set.examples)
    own = [example for example in example_set.examples if example.label not in inherited]
    answered = [example.text for example in own if example.label != OFF_TOPIC]
    builtin = [example for label in sorted(inherited) for example in by_label[label]]
    remarks = [example_set.tag(remark, OFF_TOPIC) for remark in example_set.language.off_topic_remarks]
    others = [*builtin, *remarks]
    sample = answered[:: 1 + len(answered) // MOST_COMPARED] or [""]
    likeness = dict(zip(others, closeness([example.text for example in others], sample).tolist(), strict=True))
    kept = list(own)
    for label in sorted(inherited):
        urgent = example_set.rows[example_set.ids[label]][0].mood == "urgent"
        if urgent or np.median([likeness[example] for example in by_label[label]]) < SAME_ANSWER:
            kept += [example for example in by_label[label] if likeness[example] < SAME_QUESTION]
    items = [_item(example_set, example, len(by_label[example.label])) for example in kept]
    return items + [
        TrainingItem((remark.text,), OFF_TOPIC, True) for remark in remarks if likeness[remark] < MAYBE_ON_TOPIC
    ]


def _item(example_set: ExampleSet, example: TaggedExample, siblings: int) -> TrainingItem:
    count = VARIANTS * (2 if example.outright else 1) if example.mentions and siblings < ENOUGH_EXAMPLES else 0
    chooser = random.Random(example.text)
    texts = [example.text, *(example_set.varied(example, chooser).text for _ in range(count))]
    return TrainingItem(tuple(dict.fromkeys(texts)), example.label)
