"""The kiosk's data folder: one kiosk at a time, and the faults of files that it must leave alone."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from foyer.core.errors import FoyerError
from foyer.core.events import Fault
from foyer.core.files import DRAFT_ENDING, StateFile


@contextmanager
def claim(data: Path) -> Iterator[None]:
    """Refuses a folder that another kiosk is using, and clears the drafts that a power cut left."""
    with ExitStack() as stack:
        with suppress(OSError):  # a folder that cannot be written is a fault of its own, and the kiosk still answers
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(data / "kiosk.lock", blocking=False))
            except Timeout:
                raise FoyerError(f"{data}: another kiosk is using it; stop that one, or give another --data") from None
            for draft in data.glob(f"*.json*{DRAFT_ENDING}"):
                draft.unlink()
        yield


def barred_faults(*files: StateFile[Any]) -> tuple[Fault, ...]:
    return tuple(
        Fault(
            "data",
            f"{file.barred}, so it is neither used nor changed.",
            "Install the newer Foyer again."
            if file.is_newer
            else "Restart the kiosk. If this stays, flash a new card.",
        )
        for file in files
        if file.barred
    )
