"""Copies a signed bundle from a stick into a slot."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from foyer.core.bundle import MANIFEST, MAX_MANIFEST_BYTES, Manifest, checksum
from foyer.core.errors import FoyerError
from foyer.core.files import decode, open_plain, read_small, sync_file, sync_folder
from foyer.servicing.orders import Content
from foyer.visit_log.database import FREE_RESERVE_BYTES

BLOCK_BYTES = 2**20


class DamagedStick(FoyerError):
    def __init__(self) -> None:
        super().__init__("the stick is damaged or has been altered; prepare it again")


def copy_checked(source: Path, destination: Path, digest: str, progress: Callable[[int], object]) -> None:
    """Copies no more than the source held at first, and raises unless that had this checksum."""
    hasher = hashlib.sha256()
    with open_plain(source) as reader, destination.open("wb") as writer:
        for _ in range(0, os.fstat(reader.fileno()).st_size, BLOCK_BYTES):
            block = reader.read(BLOCK_BYTES)
            hasher.update(block)
            writer.write(block)
            progress(len(block))
        sync_file(writer)
    if hasher.hexdigest() != digest:
        raise DamagedStick


class Packed:
    """A bundle on a stick, whose paths, sizes and checksums were all as signed when this was made."""

    def __init__(self, files: Path, content: Content) -> None:
        self._files = files
        try:
            manifest = read_small(files / content.manifest, MAX_MANIFEST_BYTES)
            if hashlib.sha256(manifest).hexdigest() != content.manifest:
                raise DamagedStick
            self._digests = decode(manifest, Manifest, MANIFEST).files | {MANIFEST: content.manifest}
            if not all(_is_plain(name) and digest.isalnum() for name, digest in self._digests.items()):
                raise DamagedStick
            self._sizes = {name: (files / digest).lstat().st_size for name, digest in self._digests.items()}
            if sum(self._sizes.values()) != content.size:
                raise DamagedStick
            # All of it is read before any is copied, since the copy overwrites the last good bundle.
            for digest in set(self._digests.values()):
                with open_plain(files / digest) as file:
                    if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                        raise DamagedStick
        except (OSError, FoyerError) as error:
            raise DamagedStick from error

    def unpack(self, slot: Path, show_percent: Callable[[int], None]) -> None:
        """Files that the slot already holds stay, so most updates write little to the card."""
        missing = self._digests.keys() - self._clear(slot)
        total = sum(self._sizes[name] for name in missing)
        if (short := total + FREE_RESERVE_BYTES - shutil.disk_usage(slot).free) > 0:
            raise FoyerError(f"the kiosk's card needs {short // 10**6 + 1} more megabytes free")
        copied = 0

        def count(size: int) -> None:
            nonlocal copied
            copied += size
            show_percent(min(100, copied * 100 // max(total, 1)))

        for name in sorted(missing):
            (slot / name).parent.mkdir(parents=True, exist_ok=True)
            copy_checked(self._files / self._digests[name], slot / name, self._digests[name], count)
        for folder, _, _ in os.walk(slot):
            sync_folder(Path(folder))
        sync_folder(slot.parent)

    def _clear(self, slot: Path) -> set[str]:
        """Removes all but the files that belong in the new bundle, and names those."""
        kept = set()
        for path in sorted(slot.rglob("*"), reverse=True):  # each folder after what it holds
            name = path.relative_to(slot).as_posix()
            if path.is_dir() and not path.is_symlink():
                if not any(path.iterdir()):
                    path.rmdir()
            elif name in self._digests and not path.is_symlink() and checksum(path) == self._digests[name]:
                with path.open("rb+") as file:
                    sync_file(file)  # a killed update may have left it in the page cache only
                kept.add(name)
            else:
                path.unlink()
        return kept


def _is_plain(name: str) -> bool:
    return not {"", ".", ".."} & set(name.split("/")) and not {"\\", "\0"} & set(name)
