"""Writes a signed order, and the bundle that it names, to a stick."""

import errno
import shutil
from pathlib import Path

from tqdm import tqdm

from foyer.core.bundle import MANIFEST, Bundle, checksum
from foyer.core.errors import FoyerError
from foyer.core.files import sync_folder, write_record
from foyer.servicing.orders import FILES, LOGS, ORDER, ROOT, Content, Envelope, Order
from foyer.servicing.unpacking import copy_checked
from foyer_tools.servicing.secret import VenueKey

ROOM_FOR_LOGS_BYTES = 16 * 2**20

_TROUBLES = {
    errno.ENOSPC: "the stick is full; make room, or use a larger one",
    errno.EROFS: "the stick is read-only; unlock it, or use another",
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
    return Content(
        checksum(bundle.folder / MANIFEST), bundle.version, manifest.built.timestamp(), manifest.format, size
    )


def write_stick(stick: Path, key: VenueKey, order: Order, bundle: Bundle | None) -> None:
    """The order goes last, so a stick that is pulled early holds no order at all."""
    folder = folder_on(stick, key)
    sources = {}
    if bundle and order.content:
        sources = {digest: bundle.path(name) for name, digest in bundle.manifest.files.items()}
        sources[order.content.manifest] = bundle.folder / MANIFEST
    try:
        (folder / FILES).mkdir(parents=True, exist_ok=True)
        _replace_files(folder, sources)
        write_record(folder / ORDER, Envelope(key.sign("order", order), key.replacements()), mode=0o644)
        for parent in (folder.parent, stick):
            sync_folder(parent)
    except OSError as error:
        trouble = _TROUBLES.get(error.errno or 0, f"{error.strerror}; was it pulled out? Prepare it again")
        raise FoyerError(f"{stick}: {trouble}") from error


def _replace_files(folder: Path, sources: dict[str, Path]) -> None:
    """Files that are there from the last round stay, so only what changed is copied."""
    present = [path for path in (folder / FILES).iterdir() if path.is_symlink() or not path.is_dir()]
    whole = {path.name for path in present if path.name in sources and _matches_name(path)}
    stale = [path for path in present if path.name not in whole]
    missing = {digest: source for digest, source in sources.items() if digest not in whole}
    total = sum(source.stat().st_size for source in missing.values())
    room = shutil.disk_usage(folder).free + sum(path.lstat().st_size for path in stale)
    if total + ROOM_FOR_LOGS_BYTES > room:
        raise OSError(errno.ENOSPC, "full")
    for path in (folder / ORDER, *stale):
        path.unlink(missing_ok=True)  # on macOS a ._ file goes with its partner
    with tqdm(total=total, desc="Copying", unit="B", unit_scale=True, leave=False, disable=None) as progress:
        for digest, source in missing.items():
            copy_checked(source, folder / FILES / digest, digest, progress.update)
    sync_folder(folder / FILES)


def _matches_name(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and checksum(path) == path.name
