"""Trains the default classifier, and tries it on examples that it has not yet seen."""

import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foyer.core.encoder import TOKENIZER, WordPieces
from foyer.understanding.model_data import OFF_TOPIC
from foyer.understanding.scorers.encoder import TunedScorer
from foyer_models.classifiers.encoder.export import export_encoder, load_encoder
from foyer_models.classifiers.encoder.finetune import ROW_TOKENS, ROWS, Tuner, unit
from foyer_models.classifiers.encoder.index import centres, example_vectors, save_index
from foyer_models.examples.training_set import TrainingItem
from foyer_models.general.model import adapted_weights, general_encoder
from foyer_models.pretrained.catalogue import encoder_spec
from foyer_models.pretrained.exported import frozen_encoder

HELD_OUT = 0.25
MOST_HELD_OUT = 1500
FEWEST_TO_HOLD_OUT = 4  # examples of one answer
FIRST_EPOCHS, FINAL_EPOCHS = 4.0, 3.0
FINAL_PACE = 0.6
FEWEST_STEPS, MOST_STEPS = 30, 700  # for each of the two rounds
REMARK_SHARE = 0.3
TYPICAL_EXAMPLES = 10  # answers with fewer are drawn more often
MOST_DRAWN = 100  # examples of one answer in an epoch


def train_tuned(
    items: Sequence[TrainingItem], hints: Sequence[TrainingItem], class_count: int, encoder: str, folder: Path
) -> tuple[list[int], NDArray[np.float32]]:
    """Tunes on most items, scores the rest, then goes on with all. Returns those held out, and their scores.

    `hints` are learnt too, but are no questions, so they are never held out.
    """
    # The adapted multilingual encoder keeps its languages closer together than the published one.
    adapted = encoder_spec(encoder).is_multilingual
    embeddings, layers = adapted_weights(multilingual=True) if adapted else load_encoder(encoder)
    held_out = _hold_out(items)
    items = [*items, *hints]
    seen = [item for index, item in enumerate(items) if index not in held_out]
    frozen = general_encoder(multilingual=True) if adapted else frozen_encoder(encoder)
    directions = centres(example_vectors(frozen, seen, class_count, most=TYPICAL_EXAMPLES))
    tuner = Tuner(encoder_spec(encoder), embeddings, layers, directions)
    pieces = WordPieces(frozen / TOKENIZER)

    def tune(
        items: Sequence[TrainingItem], shares: list[float], epochs: float, pace: float, title: str, into: Path
    ) -> None:
        rows = [(pieces(text, ROW_TOKENS), item.label, share / len(item.texts) ** 0.5)
                for item, share in zip(items, shares, strict=True) for text in item.texts]  # fmt: skip
        tokens, labels, weights = zip(*rows, strict=True)
        steps = epochs * np.dot(weights, [len(question) for question in tokens]) / (ROWS * ROW_TOKENS)
        tuner.train(tokens, labels, np.array(weights), int(np.clip(steps, FEWEST_STEPS, MOST_STEPS)), title, pace)
        export_encoder(encoder, embeddings, tuner.layers, into)
        save_index(items, list(np.array(unit(tuner.head))), into)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        tune(seen, _shares(seen), FIRST_EPOCHS, 1.0, "Learning the questions (1 of 2)", Path(scratch))
        scorer = TunedScorer(Path(scratch))
        scores = np.array([scorer.scores(items[index].texts[0]) for index in sorted(held_out)], np.float32)
        del scorer  # frees its memory for the second round
    catching_up = [share * (2 if index in held_out else 1) for index, share in enumerate(_shares(items))]
    tune(items, catching_up, FINAL_EPOCHS / (1 + HELD_OUT), FINAL_PACE, "Learning the questions (2 of 2)", folder)
    return sorted(held_out), scores.reshape(-1, class_count)


def _hold_out(items: Sequence[TrainingItem]) -> set[int]:
    by_label = defaultdict(list)
    for index, item in enumerate(items):
        if item.label != OFF_TOPIC or item.inherited:
            by_label[item.label].append(index)
    chooser = random.Random(0)
    share = min(HELD_OUT, MOST_HELD_OUT / len(items))
    held_out = set()
    for label, indices in sorted(by_label.items()):
        if len(indices) >= FEWEST_TO_HOLD_OUT:
            count = len(indices) * (HELD_OUT if label == OFF_TOPIC else share)
            held_out.update(chooser.sample(indices, int(count + chooser.random())))
    return held_out


def _shares(items: Sequence[TrainingItem]) -> list[float]:
    """How often each item is drawn in an epoch, so that a large answer does not drown a small one."""
    counts = Counter(item.label for item in items if not item.inherited)
    typical = max(TYPICAL_EXAMPLES, float(np.median(list(counts.values()))))
    return [
        REMARK_SHARE if item.inherited else min((typical / counts[item.label]) ** 0.5, MOST_DRAWN / counts[item.label])
        for item in items
    ]
