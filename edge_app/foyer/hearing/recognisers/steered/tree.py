"""Sound is encoded once, and then a tree of possible tokens grows over it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray
from onnxruntime.capi.onnxruntime_pybind11_state import Fail

from foyer.core.inference import Cancellation, Session, open_model

ENCODER = "encoder.onnx"
DECODER = "decoder.onnx"
PIECES = "pieces.json"
START, END = 1, 2
MASKED = -1e9

Matrix = NDArray[np.float32]
Tokens = tuple[int, ...]  # from START on


class Tree(Protocol):
    seconds: float

    def __contains__(self, tokens: Tokens) -> bool: ...

    def __getitem__(self, tokens: Tokens) -> Matrix:
        """The log probability of every next token."""
        ...

    def grow(self, paths: Sequence[Tokens]) -> None: ...


class TokenModel:
    """An encoder and a decoder, as a build rewrites them."""

    def __init__(self, folder: Path, threads: int = 4) -> None:
        self.pieces = msgspec.json.decode((folder / PIECES).read_bytes(), type=list[str])
        self._encoder = open_model(folder / ENCODER, threads=threads, keep_memory=False)
        self._decoder = open_model(folder / DECODER, threads=threads, keep_memory=False)
        self._memory_names = [output.name for output in self._encoder.get_outputs()[1:]]

    def _encode(self, sound: Matrix, seconds: float, cancelled: Cancellation) -> "TokenTree | None":
        """None if it was cancelled."""
        try:
            voice, *memory = self._encoder.run(None, {"sound": sound[None]}, cancelled.options)
        except Fail:
            if cancelled.is_set():
                return None
            raise
        by_name = dict(zip(self._memory_names, memory, strict=True))
        return TokenTree(self._decoder, by_name, len(self.pieces), voice[0], seconds)


class TokenTree:
    """Each node is a token that has seen only its ancestors. None is worked out twice."""

    def __init__(
        self, decoder: Session, memory: dict[str, Matrix], vocabulary: int, voice: Matrix, seconds: float
    ) -> None:
        """`memory` is the sound's keys and values, which the decoder attends to."""
        self.voice = voice  # the mean and spread of each of the encoder's layers
        self.seconds = seconds
        self._decoder = decoder
        self._vocabulary = vocabulary
        self._past_names = [name.replace("sound", "past") for name in memory]
        nothing = next(iter(memory.values()))[:, :, :0]
        self._inputs = {**memory, **dict.fromkeys(self._past_names, nothing)}
        self._lines: dict[Tokens, list[int]] = {(): []}  # the numbers of each node and its ancestors
        self._scores: dict[Tokens, Matrix] = {}

    def __contains__(self, tokens: Tokens) -> bool:
        return tokens in self._scores

    def __getitem__(self, tokens: Tokens) -> Matrix:
        return self._scores[tokens]

    def grow(self, paths: Sequence[Tokens]) -> None:
        """Adds all that it lacks of these, in one run. A run costs as much as five or six nodes in it."""
        beginnings = (path[:end] for path in paths if path not in self for end in range(1, len(path) + 1))
        new = list(dict.fromkeys(tokens for tokens in beginnings if tokens not in self))
        if not new:
            return
        mask = np.full((len(new), len(self._scores) + len(new)), MASKED, np.float32)
        for number, (row, tokens) in enumerate(zip(mask, new, strict=True), start=len(self._scores)):
            self._lines[tokens] = [*self._lines[tokens[:-1]], number]
            row[self._lines[tokens]] = 0
        step = {
            "tokens": np.array([[tokens[-1] for tokens in new]], np.int64),
            "positions": np.array([[len(tokens) - 1 for tokens in new]], np.int64),
            "mask": mask[None, None],
        }
        *past, scores = self._decoder.run(None, self._inputs | step)
        self._inputs.update(zip(self._past_names, past, strict=True))
        self._scores.update(zip(new, scores[:, : self._vocabulary], strict=True))
