"""The sentence encoder: text in, a unit vector out."""

from pathlib import Path
from typing import ClassVar, Protocol
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from foyer.core.bundle import checksum
from foyer.core.inference import open_model
from foyer.core.model_info import open_engine

MODEL = "encoder.onnx"
TOKENIZER = "tokenizer.json"
MAX_TOKENS = 128
THREADS = 4
ONNX = "onnx-encoder"
ENGINES = {ONNX: "foyer.core.encoder:OnnxEncoder"}

Vector = NDArray[np.float32]


class Encoder(Protocol):
    """Made from its model's folder."""

    FORMAT: ClassVar[int]

    def embed(self, text: str) -> Vector: ...


def open_encoder(folder: Path) -> Encoder:
    encoder: Encoder = open_engine(folder, ENGINES, ONNX)
    return encoder


class WordPieces:
    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path)).compile()

    def __call__(self, text: str, limit: int = MAX_TOKENS) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, padding=None, truncation=None).ids
        return ids if len(ids) <= limit else [*ids[: limit - 1], ids[-1]]


_opened_pieces: WeakValueDictionary[str, WordPieces] = WeakValueDictionary()


def _shared_pieces(path: Path) -> WordPieces:
    """A tuned encoder has the tokeniser of its original, which takes up to 40 MB."""
    key = checksum(path)
    return _opened_pieces.get(key) or _opened_pieces.setdefault(key, WordPieces(path))


class OnnxEncoder:
    """Takes one text at a time: int8 scales are set per call, so a batch would change each text's vector."""

    FORMAT: ClassVar[int] = 1

    def __init__(self, folder: Path, threads: int = THREADS) -> None:
        self._pieces = _shared_pieces(folder / TOKENIZER)
        self._model = open_model(folder / MODEL, threads=threads)

    def embed(self, text: str) -> Vector:
        vector: Vector = self._model.run(None, {"ids": np.array(self._pieces(text), np.int64)})[0]
        return vector


def encoder_for_many_texts(folder: Path) -> OnnxEncoder:
    """For `on_all_cores`, which gives each core a text. Threads of the model's own would only get in the way."""
    return OnnxEncoder(folder, threads=1)
