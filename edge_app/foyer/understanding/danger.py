"""Notices that someone may be in danger, is in distress, or wants a person. No venue's examples can change it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foyer.core.encoder import Vector
from foyer.core.inference import open_model
from foyer.core.venue import BUILTIN_PREFIX

MODEL = "danger.onnx"
# The model's classes, in order. Each but the first has a built-in answer of the same name.
DANGERS = ("emergency", "fire", "injury", "lost_child", "self_harm", "trapped", "violence", "weapon")
CLASSES = ("none", "distress", "person", *DANGERS)
URGENT_FROM = 0.3
WORTH_A_WORD_FROM = 0.08  # a reply that gives no answer then says where help is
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


class DangerDetector:
    def __init__(self, folder: Path, embed: Callable[[str], Vector]) -> None:
        self._model = open_model(folder / MODEL)
        self._embed = embed

    def assess(self, texts: Iterable[str]) -> Concern:
        """The worst of the ways in which the words may have been said. They are in normal form, the likeliest first."""
        shares = self._model.run(["probabilities"], {"vector": np.array([*map(self._embed, texts)])})[0]
        dangers = shares[:, -len(DANGERS) :]
        worst = dangers[dangers.sum(axis=1).argmax()]
        distress, person = (bool(shares[0, CLASSES.index(name)] >= SURE_FROM) for name in ("distress", "person"))
        return Concern(float(worst.sum()), BUILTIN_PREFIX + DANGERS[worst.argmax()], distress, person)
