"""Writes a signed order, and the bundle and system that it names, to a stick."""

import errno
import shutil
from functools import partial
from pathlib import Path

from tqdm import tqdm

from foyer.core.bundle import MANIFEST, Bundle, checksum
from foyer.core.errors import FoyerError
from foyer.core.files import sync_folder, write_record
from foyer.core.held_files import patiently
from foyer.servicing.orders import FILES, LOGS, ORDER, ROOT, Content, Envelope, Order
from foyer.servicing.stick_files import StickFiles
from foyer_tools.servicing.secret import VenueKey

ROOM_FOR_LOGS_BYTES = 16 * 2**20
FIRST_ENCRYPTED_FORMAT = 2  # a kiosk that reads no later bundle than the first cannot decrypt a stick either

_TROUBLES = {
    errno.ENOSPC: "the stick is full; make room, or use a larger one",
    errno.EROFS: "the stick is read-only; unlock it, have this computer repair it, or use another",
    errno.EACCES: "the stick is read-only; unlock it, or use another",
    errno.EFBIG: "a file is too large for FAT32; format the stick as exFAT",
}


def folder_on(stick: Path, key: VenueKey) -> Path:
    """The venue's own folder. Files in it get deleted, so no link may lead it off the stick."""
    if not stick.is_dir():
        raise FoyerError(f"{stick}: no such folder; give the place where the stick shows, such as E:\\ or /Volumes/USB")
    folder = stick / ROOT / key.id
    for path in (folder.parent, folder, folder / FILES, folder / LOGS):
        if path.is_symlink() or (path.exists() and not path.is_dir()):
            raise FoyerError(f"{path}: it is not a plain folder; remove it")
    return folder


def describe_bundle(bundle: Bundle) -> Content:
    manifest = bundle.manifest
    size = sum((bundle.folder / name).stat().st_size for name in (MANIFEST, *manifest.files))
    digest, built = checksum(bundle.folder / MANIFEST), manifest.built.timestamp()
    return Content(digest, bundle.version, built, format_needed(bundle), size, encrypted=True)


def format_needed(bundle: Bundle) -> int:
    """The bundle format that a kiosk must read, to take this bundle from a stick."""
    return max(bundle.manifest.format, FIRST_ENCRYPTED_FORMAT)


def write_stick(stick: Path, key: VenueKey, order: Order, bundle: Bundle | None, system: Path | None = None) -> None:
    """The order goes last, so a stick that is pulled early holds no order at all."""
    folder = folder_on(stick, key)
    sources = {}
    if bundle and order.content:
        sources = {digest: bundle.path(name) for name, digest in bundle.manifest.files.items()}
        sources[order.content.manifest] = bundle.folder / MANIFEST
    if system and order.system:
        sources[order.system.checksum] = system
    try:
        (folder / FILES).mkdir(parents=True, exist_ok=True)
        (folder / LOGS).mkdir(exist_ok=True)  # a folder that a kiosk was making as the stick came out would be damaged
        _replace_files(folder, StickFiles(folder / FILES, key.for_card.stick_secret), sources)
        write_record(folder / ORDER, Envelope(key.sign("order", order), key.replacements()), mode=0o644)
        for parent in (folder.parent, stick):
            sync_folder(parent)
    except OSError as error:
        trouble = _TROUBLES.get(error.errno or 0, f"{error.strerror}; was it pulled out? Prepare it again")
        raise FoyerError(f"{stick}: {trouble}") from error


def _replace_files(folder: Path, files: StickFiles, sources: dict[str, Path]) -> None:
    """Files that are there from the last round stay, so only what changed is copied."""
    present = [path for path in (folder / FILES).iterdir() if path.is_symlink() or not path.is_dir()]
    missing = {digest: source for digest, source in sources.items() if not files.is_whole(digest)}
    whole = {files.path(digest) for digest in sources.keys() - missing.keys()}
    stale = [path for path in present if path not in whole]
    total = sum(source.stat().st_size for source in missing.values())
    room = shutil.disk_usage(folder).free + sum(path.lstat().st_size for path in stale)
    if total + ROOM_FOR_LOGS_BYTES > room:
        raise OSError(errno.ENOSPC, "full")
    for path in (folder / ORDER, *stale):
        patiently(partial(path.unlink, missing_ok=True))  # on macOS a ._ file goes with its partner
    with tqdm(total=total, desc="Copying", unit="B", unit_scale=True, leave=False, disable=None) as progress:
        for digest, source in missing.items():
            files.write(digest, source, progress.update)
    sync_folder(folder / FILES)
