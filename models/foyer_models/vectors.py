"""Keeps each text's vector between builds, so that a rebuild embeds only the texts that are new."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foyer.core.bundle import checksum
from foyer.core.encoder import MODEL, TOKENIZER, encoder_for_many_texts
from foyer.core.inference import on_all_cores
from foyer_models.cache import cached
from foyer_models.progress import progress

STORE = "vectors.sqlite"
Embed = Callable[[Sequence[str]], NDArray[np.float32]]


class KeptVectors:
    """An `Embed` for the encoder in a folder. Texts are stored as digests, since some were visitors' words."""

    def __init__(self, encoder: Path) -> None:
        self._encoder = encoder
        model = [checksum(encoder / name) for name in (MODEL, TOKENIZER)]
        self._store = cached("vectors", model, _make_store, prune=True) / STORE

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        keys = {text: hashlib.sha256(text.encode()).digest() for text in texts}
        vectors = self._read(list(keys.values()))
        if new := [text for text, key in keys.items() if key not in vectors]:
            encoder = encoder_for_many_texts(self._encoder)
            embedded = progress(on_all_cores(encoder.embed, new), "Reading the examples", len(new))
            rows = [(keys[text], vector.tobytes()) for text, vector in zip(new, embedded, strict=True)]
            self._write(rows)
            vectors.update(rows)
        return np.array([np.frombuffer(vectors[keys[text]], np.float32) for text in texts], np.float32)

    def _read(self, keys: list[bytes]) -> dict[bytes, bytes]:
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._store)) as store:  # a damaged one only costs time
            return dict(row for key in keys for row in store.execute("SELECT * FROM vectors WHERE text = ?", [key]))
        return {}

    def _write(self, rows: list[tuple[bytes, bytes]]) -> None:
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._store)) as store, store:  # a cache may be read-only
            store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


def _make_store(folder: Path) -> None:
    with closing(sqlite3.connect(folder / STORE)) as store:
        store.execute("CREATE TABLE vectors (text BLOB PRIMARY KEY, vector BLOB)")
