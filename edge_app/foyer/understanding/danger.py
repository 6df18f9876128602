"""Notices that someone may be in danger, is in distress, or wants a person. No venue's examples can change it."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from foyer.core.encoder import Vector
from foyer.core.inference import open_model
from foyer.core.venue import BUILTIN_PREFIX
from foyer.language.text import TextRules
from foyer.understanding.odds import between

MODEL, WORD_MODEL = "danger.onnx", "danger_words.onnx"
WORD_SLOTS = 2**15
# Each has a built-in answer of the same name.
DANGERS = ("emergency", "fire", "injury", "lost_child", "self_harm", "trapped", "violence", "weapon")
CLASSES = ("none", "distress", "person", *DANGERS)  # the model's, in order
FIRE = BUILTIN_PREFIX + "fire"
URGENT_FROM = 0.25
PLAIN_FROM = 0.6  # below this it may be a false alarm
WORTH_A_WORD_FROM = 0.15  # a reply that gives no answer then says where help is
SURE_FROM = 0.5  # of distress, or of wanting a person


@dataclass(frozen=True)
class Concern:
    danger: float = 0.0  # the probability of any kind
    answer_id: str = ""  # for the likeliest kind
    distress: bool = False
    wants_a_person: bool = False

    @property
    def urgent(self) -> bool:
        return self.danger >= URGENT_FROM

    @property
    def is_doubtful(self) -> bool:
        """Nobody who may mean to harm themselves is told where the pharmacy is."""
        return self.danger < PLAIN_FROM and self.answer_id != BUILTIN_PREFIX + "self_harm"


def word_slots(said: str, text: TextRules) -> list[int]:
    """One for each stem, and for each pair of them."""
    stems = list(map(text.stem, said.split()))
    return sorted({zlib.crc32(term.encode()) % WORD_SLOTS for term in (*stems, *map(" ".join, pairwise(stems)))})


class DangerDetector:
    """One model judges the meaning and one the words. Each is wrong where the other seldom is."""

    def __init__(self, folder: Path, embed: Callable[[str], Vector], text: TextRules) -> None:
        self._word_model = open_model(folder / WORD_MODEL) if (folder / WORD_MODEL).exists() else None
        self._text = text
        self._model = open_model(folder / MODEL)
        self._embed = embed

    def assess(self, texts: Sequence[str]) -> Concern:
        """The worst of the ways in which the words may have been said. They are in normal form, the likeliest first."""
        shares = self._model.run(["probabilities"], {"vector": np.array([*map(self._embed, texts)])})[0]
        dangers = shares[:, -len(DANGERS) :]
        chances = dangers.sum(axis=1)
        if self._word_model:  # a new language may have none
            words = np.zeros((len(texts), WORD_SLOTS), np.float32)
            for row, said in zip(words, texts, strict=True):
                row[word_slots(said, self._text)] = 1
            chances = between(chances, self._word_model.run(["probabilities"], {"words": words})[0][:, 1])
        kind = DANGERS[dangers[chances.argmax()].argmax()]
        distress, person = (bool(shares[0, CLASSES.index(name)] >= SURE_FROM) for name in ("distress", "person"))
        return Concern(float(chances.max()), BUILTIN_PREFIX + kind, distress, person)
