"""Remembers what each bundle on this laptop was built from, so as to tell when its venue has changed.

The notes stay in the cache. In a bundle they would give away the laptop's paths.
"""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import msgspec

from foyer.core.bundle import Bundle, checksum
from foyer.core.errors import FoyerError
from foyer.core.files import replace_file
from foyer.core.venue import Venue
from foyer_models.cache import cache_folder
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader import review_venue
from foyer_tools.venue_reader.files import Files


@dataclass(frozen=True)
class Built:
    venue: str  # its folder
    bundle: str  # likewise
    version: str  # the bundle's
    sources: str


def digest_sources(folder: Path, venue: Venue) -> str:
    """Of all that a build reads. Files count by their content, since copying one keeps its old date."""
    files = {name: checksum(folder / name) for name in Files(folder, Problems()).names}
    return hashlib.sha256(msgspec.json.encode((version("foyer-kiosk"), venue, files), order="sorted")).hexdigest()


def folder_key(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]


def note_build(folder: Path, bundle: Bundle, sources: str) -> None:
    built = Built(str(folder.resolve()), str(bundle.folder.resolve()), bundle.version, sources)
    others = [one for one in builds_of(folder) if one.bundle != built.bundle]
    with suppress(OSError):  # a cache may be read-only
        _notes().mkdir(parents=True, exist_ok=True)
        replace_file(_notes() / f"{folder_key(folder)}.json", msgspec.json.encode([built, *others]))


def builds_of(folder: Path) -> list[Built]:
    """Those that are still where they were built, the latest first."""
    return [built for built in _read(_notes() / f"{folder_key(folder)}.json") if Path(built.bundle).is_dir()]


def is_built_from(bundle: Bundle, folder: Path, venue: Venue) -> bool:
    noted = {built.sources for built in builds_of(folder) if built.version == bundle.version}
    return bool(noted) and digest_sources(folder, venue) in noted


def staleness(bundle: Bundle) -> str | None:
    """A warning, if the bundle was built here and its venue has changed since."""
    noted = [built for path in _notes().glob("*.json") for built in _read(path) if built.version == bundle.version]
    in_place = [built for built in noted if Path(built.bundle) == bundle.folder.resolve()]
    folders = {Path(built.venue) for built in in_place or noted}  # otherwise it is a copy
    changed = None
    for folder in sorted(folders):
        with suppress(FoyerError, OSError):  # the venue has been moved away
            if is_built_from(bundle, folder, review_venue(folder)[0]):
                return None
            changed = f"{folder} has changed since {bundle.folder} was built; build again to include the changes"
    return changed


def _notes() -> Path:
    return cache_folder() / "built"


def _read(path: Path) -> list[Built]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=list[Built])
    except (OSError, msgspec.DecodeError):
        return []
