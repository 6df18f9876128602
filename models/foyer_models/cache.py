"""Keeps the results of slow build steps, so that a rebuild repeats only what changed."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import msgspec
import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("FOYER_CACHE") or platformdirs.user_cache_dir("foyer", appauthor=False))


def cached(step: str, inputs: object, make: Callable[[Path], object]) -> Path:
    """Returns the folder that `make` filled for these inputs, calling it only the first time.

    `inputs` is anything that JSON can hold, dataclasses included. It must name all that the result depends on.
    """
    key = hashlib.sha256(msgspec.json.encode(inputs, order="sorted")).hexdigest()[:32]
    folder = cache_folder() / step / key
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".making-", dir=folder.parent) as scratch:
            draft = Path(scratch, key)
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # otherwise another build made it first
                    raise
    return folder
