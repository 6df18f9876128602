"""Prepares Takemaru-kun's nearest-neighbour classifier, which learns by keeping its examples."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from foyer.understanding.scorers.overlap import EXAMPLES, OverlapExamples, OverlapScorer


def train_overlap(texts: Sequence[str], labels: Sequence[int], class_count: int, folder: Path) -> NDArray[np.float32]:
    """Writes what `OverlapScorer` reads, and returns each text's scores with that text left out."""
    folder.mkdir(parents=True, exist_ok=True)
    examples = OverlapExamples(list(texts), [int(label) for label in labels], class_count)
    (folder / EXAMPLES).write_bytes(msgspec.json.encode(examples))
    scorer = OverlapScorer(folder)
    held_out = np.zeros((len(texts), class_count), np.float32)
    for row, text in enumerate(texts):
        held_out[row] = scorer.scores(text, without=row)
    return held_out
