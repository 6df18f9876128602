"""Runs Moonshine: sound is encoded once, then a tree of possible tokens grows over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from foyer.core.inference import Session, open_model
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.recognisers.moonshine.views import views

ENCODER = "encoder.onnx"
DECODER = "decoder.onnx"
PIECES = "pieces.json"
START, END = 1, 2
VOCABULARY = 32_768
MASKED = -1e9

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    voice: Matrix  # the mean and spread of each layer's states, in the first view
    memory: dict[str, Matrix]  # the keys and values that the decoder attends to
    seconds: float


class Moonshine:
    def __init__(self, folder: Path, threads: int = 4) -> None:
        self.pieces = msgspec.json.decode((folder / PIECES).read_bytes(), type=list[str])
        self._encoder = open_model(folder / ENCODER, threads=threads, keep_memory=False)
        self._decoder = open_model(folder / DECODER, threads=threads)
        self._memory_names = [output.name for output in self._encoder.get_outputs()[1:]]

    def encode(self, sound: Samples, view_count: int = 2) -> Encoded:
        voice, *memory = self._encoder.run(None, {"sound": views(sound, view_count)})
        return Encoded(voice[0], dict(zip(self._memory_names, memory, strict=True)), len(sound) / RATE_HZ)

    def tree(self, encoded: Encoded) -> "TokenTree":
        return TokenTree(self._decoder, encoded)


class TokenTree:
    """Each node is a token that has seen only its ancestors. Nodes are numbered in the order they were added."""

    def __init__(self, decoder: Session, encoded: Encoded) -> None:
        self._decoder = decoder
        self._past_names = [name.replace("sound", "past") for name in encoded.memory]
        nothing = next(iter(encoded.memory.values()))[:, :, :0]
        self._inputs = {**encoded.memory, **dict.fromkeys(self._past_names, nothing)}
        self._views = len(nothing)
        self._paths: list[list[int]] = []

    def __len__(self) -> int:
        return len(self._paths)

    def grow(self, children: Sequence[tuple[int | None, int]]) -> Matrix:
        """Adds a node for each (parent, token), and returns for each the log probability of every next token."""
        mask = np.full((len(children), len(self) + len(children)), MASKED, np.float32)
        for row, (parent, _) in zip(mask, children, strict=True):
            self._paths.append([*([] if parent is None else self._paths[parent]), len(self)])
            row[self._paths[-1]] = 0
        step = {
            "tokens": np.array([[token for _, token in children]] * self._views, np.int64),
            "positions": np.array([[len(path) - 1 for path in self._paths[-len(children) :]]] * self._views, np.int64),
            "mask": mask[None, None],
        }
        *past, scores = self._decoder.run(None, self._inputs | step)
        self._inputs.update(zip(self._past_names, past, strict=True))
        next_tokens: Matrix = scores
        return next_tokens
