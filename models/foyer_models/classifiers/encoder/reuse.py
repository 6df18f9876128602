"""Teaches a few new examples to an encoder that was tuned on nearly the same ones, in seconds and with no training."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from foyer.core.encoder import MODEL, TOKENIZER
from foyer.understanding.model_data import OFF_TOPIC
from foyer.understanding.scorers.encoder import DIRECTIONS
from foyer_models.examples.training_set import TrainingItem
from foyer_models.taught import Taught, read_taught


def taught_by(recipe: object, items: Sequence[TrainingItem], ids: list[str]) -> Taught:
    examples = frozenset((item.texts[0], ids[item.label]) for item in items if item.label != OFF_TOPIC)
    return Taught(repr(recipe), ids, examples)


def teach_again(tuned: Path, items: Sequence[TrainingItem], ids: list[str], folder: Path) -> None:
    """An answer that the tuning never met has no learnt direction, and goes by its examples alone."""
    from foyer_models.classifiers.encoder.index import save_index  # scikit-learn is slow to import

    for name in (MODEL, TOKENIZER):
        shutil.copyfile(tuned / "model" / name, folder / name)
    directions = np.load(tuned / "model" / DIRECTIONS)
    earlier = dict(zip(read_taught(tuned).ids, directions, strict=True))
    save_index(items, [earlier.get(answer_id) for answer_id in ids], folder)
