"""Teaches a few new examples to an encoder that was tuned on nearly the same ones, in seconds and with no training."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from foyer.core.encoder import MODEL, TOKENIZER
from foyer.core.files import replace_file
from foyer.understanding.model_data import OFF_TOPIC
from foyer.understanding.scorers.encoder import DIRECTIONS
from foyer_models.examples.training_set import TrainingItem

TAUGHT = "taught.json"
MOST_CHANGED = 0.1  # of the examples, since the tuning; past that the encoder is tuned afresh


@dataclass(frozen=True)
class Taught:
    recipe: str
    ids: list[str]
    examples: frozenset[tuple[str, str]]  # each with its answer's id

    @classmethod
    def of(cls, recipe: object, items: Sequence[TrainingItem], ids: list[str]) -> "Taught":
        examples = frozenset((item.texts[0], ids[item.label]) for item in items if item.label != OFF_TOPIC)
        return cls(repr(recipe), ids, examples)


def note_taught(taught: Taught, folder: Path) -> None:
    replace_file(folder / TAUGHT, msgspec.json.encode(taught))


def read_taught(folder: Path) -> Taught:
    return msgspec.json.decode((folder / TAUGHT).read_bytes(), type=Taught)


def nearest_tuning(taught: Taught, cache: Path) -> Path | None:
    changes = {}
    for path in cache.glob(f"[!.]*/{TAUGHT}"):
        earlier = read_taught(path.parent)
        if earlier.recipe == taught.recipe:
            changes[path.parent] = len(earlier.examples ^ taught.examples)
    nearest = min(changes, key=lambda folder: (changes[folder], folder), default=None)
    return nearest if nearest and changes[nearest] <= MOST_CHANGED * len(taught.examples) else None


def teach_again(tuned: Path, items: Sequence[TrainingItem], ids: list[str], folder: Path) -> None:
    """An answer that the tuning never met has no learnt direction, and goes by its examples alone."""
    from foyer_models.classifiers.encoder.index import save_index  # scikit-learn is slow to import

    for name in (MODEL, TOKENIZER):
        shutil.copyfile(tuned / "model" / name, folder / name)
    directions = np.load(tuned / "model" / DIRECTIONS)
    earlier = dict(zip(read_taught(tuned).ids, directions, strict=True))
    save_index(items, [earlier.get(answer_id) for answer_id in ids], folder)
