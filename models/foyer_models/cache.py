"""Keeps the results of slow build steps, so that a rebuild repeats only what changed."""

import hashlib
import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import msgspec
import platformdirs

from foyer.core.held_files import move
from foyer.core.scratch import scratch_folder

UNUSED_S = 30 * 24 * 3600
ALWAYS_KEPT = 3  # the last used, so that a wrong clock cannot clear a step out


def cache_folder() -> Path:
    return Path(os.environ.get("FOYER_CACHE") or platformdirs.user_cache_dir("foyer", appauthor=False))


def cached(step: str, inputs: object, make: Callable[[Path], object], *, prune: bool = False) -> Path:
    """Returns the folder that `make` filled for these inputs, calling it only the first time.

    `inputs` is anything that JSON can hold, dataclasses included. It must name all that the result depends on.
    With `prune`, for large results, making one deletes the step's others that have long gone unused.
    """
    key = hashlib.sha256(msgspec.json.encode(inputs, order="sorted")).hexdigest()[:32]
    folder = cache_folder() / step / key
    if folder.is_dir():
        with suppress(OSError):  # a cache may be read-only
            os.utime(folder)
    else:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _scratch() as scratch:
            draft = scratch / key
            draft.mkdir()
            make(draft)
            try:
                move(draft, folder)
            except OSError:
                if not folder.is_dir():  # otherwise another build made it first
                    raise
        if prune:
            _forget_unused(folder.parent)
    return folder


def _forget_unused(step: Path) -> None:
    with suppress(OSError):
        for used, folder in sorted((folder.stat().st_mtime, folder) for folder in step.iterdir())[:-ALWAYS_KEPT]:
            if used < time.time() - UNUSED_S:
                with _scratch() as scratch:  # out of sight first, as half a folder would pass for a result
                    move(folder, scratch / folder.name)


def _scratch() -> AbstractContextManager[Path]:
    return scratch_folder(cache_folder() / ".making", "step-")
