"""Runs Takemaru-kun's bag-of-words SVM (Torres et al., section 3) from its ONNX file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from foyer.core.inference import open_model

MODEL = "svm.onnx"
DESCRIPTION = "svm.json"


@dataclass(frozen=True)
class SvmDescription:
    dictionary: list[str]  # the model's input is how often each of these occurs
    degree: int  # the d and C that the search chose
    cost: float


class BagOfWords:
    def __init__(self, dictionary: Sequence[str]) -> None:
        self._columns = {word: column for column, word in enumerate(dictionary)}

    def columns(self, question: Sequence[str]) -> list[int]:
        """One for each occurrence of a word that the dictionary has."""
        return [self._columns[word] for word in question if word in self._columns]


class SvmScorer:
    def __init__(self, folder: Path) -> None:
        self.description = msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=SvmDescription)
        self._bag = BagOfWords(self.description.dictionary)
        self._model = open_model(folder / MODEL)

    def scores(self, text: str) -> NDArray[np.float32]:
        """Each class's Platt probability against all the others, times the share of the words that are known.

        The SVM sees only its dictionary's words, and would be as sure of "my cat likes cheese" as of "my".
        """
        question = text.split()
        known = np.array(self._bag.columns(question), np.intp)
        counts = np.bincount(known, minlength=len(self.description.dictionary))
        probabilities: NDArray[np.float32] = self._model.run(None, {"counts": counts.astype(np.float32)})[0]
        return probabilities * np.float32(len(known) / max(len(question), 1))
