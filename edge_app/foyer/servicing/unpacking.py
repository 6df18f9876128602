"""Copies a signed bundle from a stick into a slot."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from foyer.core.bundle import MANIFEST, MAX_MANIFEST_BYTES, Manifest, checksum
from foyer.core.errors import FoyerError
from foyer.core.files import decode, sync_file, sync_folder
from foyer.servicing.orders import Content
from foyer.servicing.stick_files import DamagedStick, StickFiles
from foyer.visit_log.database import FREE_RESERVE_BYTES


class Packed:
    """A bundle on a stick, whose paths, sizes and checksums were all as signed when this was made."""

    def __init__(self, files: StickFiles, content: Content) -> None:
        self._files = files
        try:
            if files.size(content.manifest) > MAX_MANIFEST_BYTES:
                raise DamagedStick
            manifest = b"".join(files.blocks(content.manifest))
            self._digests = decode(manifest, Manifest, MANIFEST).files | {MANIFEST: content.manifest}
            if not all(_is_plain(name) and digest.isalnum() for name, digest in self._digests.items()):
                raise DamagedStick
            self._sizes = {name: files.size(digest) for name, digest in self._digests.items()}
            if sum(self._sizes.values()) != content.size:
                raise DamagedStick
            # All of it is read before any is copied, since the copy overwrites the last good bundle.
            if not all(map(files.is_whole, set(self._digests.values()))):
                raise DamagedStick
        except (OSError, FoyerError) as error:
            raise DamagedStick from error

    def unpack(self, slot: Path, show_percent: Callable[[int], None]) -> None:
        """Files that the slot already holds stay, so most updates write little to the card."""
        missing = self._digests.keys() - self._clear(slot)
        total = sum(self._sizes[name] for name in missing)
        check_room(slot, total)
        copied = 0
        for name in sorted(missing):
            (slot / name).parent.mkdir(parents=True, exist_ok=True)
            with (slot / name).open("wb") as file:
                for block in self._files.blocks(self._digests[name]):
                    copied += file.write(block)
                    show_percent(min(100, copied * 100 // max(total, 1)))
                sync_file(file)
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


def check_room(folder: Path, size: int) -> None:
    if (short := size + FREE_RESERVE_BYTES - shutil.disk_usage(folder).free) > 0:
        raise FoyerError(f"the kiosk's card needs {short // 10**6 + 1} more megabytes free")


def _is_plain(name: str) -> bool:
    return not {"", ".", ".."} & set(name.split("/")) and not {"\\", "\0"} & set(name)
