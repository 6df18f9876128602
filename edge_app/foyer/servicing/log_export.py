"""A log export takes one kiosk's report and log home, sealed to the venue's key.

After `MAGIC` come frames, each a length and a sealed box: the report, lists of turns, and an empty list to end.
So neither side ever holds a whole log in memory, and a log export that was cut short is known to be.
Each box starts with the kiosk's signature on the signature before and on the rest of the box, so none can be moved.
"""

import secrets
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.files import DRAFT_ENDING, sync_file, sync_folder
from foyer.core.keys import PublicKey, sign
from foyer.servicing.orders import LOG_EXPORT_ENDING
from foyer.visit_log.records import Report, SealedTurn

MAGIC = b"foyer parcel 2\n"
UNSIGNED_MAGIC = b"foyer parcel 1\n"  # from 0.1.0
SIGNATURE_BYTES = 64
LENGTH = struct.Struct(">I")
BATCH_BYTES = 2**20
MAX_UNFINISHED = 100


def write_log_export(
    folder: Path, key: PublicKey, signing_seed: bytes, report: Report, turns: Iterable[SealedTurn]
) -> Path:
    if folder.is_symlink():
        raise FoyerError(f"{folder}: not a plain folder")
    folder.mkdir(exist_ok=True)
    draft = folder / f"{report.kiosk_id}-{secrets.token_hex(4)}{DRAFT_ENDING}"
    try:
        with draft.open("xb") as file:
            file.write(MAGIC)
            signature = b""
            for content in _frames(report, turns):
                signature = sign(signing_seed, "log", signature + content).signature
                sealed = key.seal(signature + content)
                file.write(LENGTH.pack(len(sealed)) + sealed)
            # Syncing a file writes its entry before the table that reserves its space. A stick pulled between the two
            # would give that space to another file as well. Syncing the folder writes the table, with the entry empty.
            file.flush()
            sync_folder(folder)
            sync_file(file)
        # FAT gives a renamed file a new entry, which says that it is empty until the file itself is synced again.
        with draft.rename(draft.with_suffix(LOG_EXPORT_ENDING)).open("rb+") as renamed:
            sync_file(renamed)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    sync_folder(folder)
    sync_folder(folder.parent)
    return draft.with_suffix(LOG_EXPORT_ENDING)


def unfinished_exports(folder: Path, kiosk_id: str) -> tuple[str, ...]:
    """They are named rather than deleted, since deleting a half-written file can make FAT turn read-only."""
    names = (path.name for path in folder.glob(f"{kiosk_id}-{'[0-9a-f]' * 8}{DRAFT_ENDING}"))
    return tuple(islice(names, MAX_UNFINISHED))


def _frames(report: Report, turns: Iterable[SealedTurn]) -> Iterator[bytes]:
    yield msgspec.json.encode(report)
    batch: list[msgspec.Raw] = []
    size = 0
    for turn in turns:
        batch.append(msgspec.Raw(msgspec.json.encode(turn)))
        size += len(batch[-1])
        if size >= BATCH_BYTES:
            yield msgspec.json.encode(batch)
            batch, size = [], 0
    if batch:
        yield msgspec.json.encode(batch)
    yield b"[]"
