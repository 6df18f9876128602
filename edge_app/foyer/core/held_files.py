"""Windows will not rename or delete a file, or any folder above it, while a program has it open or mapped.

So there Foyer holds none of a bundle's files between questions, and waits for those that do, such as virus scanners.
"""

import os
import shutil
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

MAY_HOLD = os.name == "posix"
FILE_PATIENCE_S = 3  # short, since the holder may be a spreadsheet, whose user must then be told
FOLDER_PATIENCE_S = 30
PAUSE_S = 0.1
# Windows's codes for access denied, a sharing or lock violation, a folder not yet empty, and a mapped file.
_HELD = {5, 32, 33, 145, 1224}

T = TypeVar("T")


def mmap_mode() -> Literal["r"] | None:
    """For `numpy.load`."""
    return "r" if MAY_HOLD else None


def kept_open(open_file: Callable[[], T]) -> Callable[[], T]:
    """Gives the same open file at each call, or else one that closes when the caller drops it."""
    return cache(open_file) if MAY_HOLD else open_file


def is_held(error: OSError) -> bool:
    return getattr(error, "winerror", None) in _HELD


def patiently(action: Callable[[], T], patience_s: float = FILE_PATIENCE_S) -> T:
    for _ in range(round(patience_s / PAUSE_S)):
        try:
            return action()
        except OSError as error:
            if not is_held(error):
                raise
        time.sleep(PAUSE_S)
    return action()


def move(source: Path, target: Path) -> None:
    """A file replaces any that is there. A folder's new name must be free."""
    if source.is_dir():
        patiently(lambda: source.rename(target), FOLDER_PATIENCE_S)
    else:
        patiently(lambda: source.replace(target))


def remove_folder(folder: Path) -> None:
    """Does nothing if it is not there."""
    patiently(lambda: shutil.rmtree(folder) if folder.exists() else None, FOLDER_PATIENCE_S)
