"""Folders for work in progress. What a killed process left is cleared by the next."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from foyer.core.held_files import remove_folder

UNLOCKED_KEPT_S = 24 * 3600  # 0.1.0 took no lock, and may still be at work


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """It is locked while in use, and a lock dies with its process: so no clock decides what is abandoned."""
    parent.mkdir(parents=True, exist_ok=True)
    for other in parent.iterdir():
        if other.name.startswith(prefix) and other.is_dir():
            with suppress(OSError):  # as when it is locked
                if _lock_of(other).exists() or other.stat().st_mtime < time.time() - UNLOCKED_KEPT_S:
                    with _owning(other):
                        pass
    folder = parent / f"{prefix}{secrets.token_hex(4)}"
    with _owning(folder):
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    lock = FileLock(_lock_of(folder), blocking=False)
    lock.acquire()
    try:
        yield
    finally:
        with suppress(OSError):
            remove_folder(folder)
        lock.release()
        with suppress(OSError):
            _lock_of(folder).unlink()


def _lock_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")
