"""Reads a bundle: a folder of files, and a manifest with its format version and their checksums."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.venue import Venue, code_of

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
VENUE = "venue.json"
SHARED = "multilingual"  # the models that its languages share
MAX_MANIFEST_BYTES = 64 * 2**20

T = TypeVar("T")


@dataclass(frozen=True)
class Manifest:
    format: int
    built: datetime  # with its UTC offset
    files: dict[str, str]  # SHA-256 by path, with forward slashes


@dataclass(frozen=True)
class _AnyManifest:
    """The one field that the manifests of all releases share."""

    format: int


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def edition_folder(tag: str) -> str:
    """It is laid out as the bundle is, which holds the default language's files itself."""
    return f"editions/{code_of(tag)}"


class Bundle:
    """An opened bundle, every file of which matched its checksum."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = self._read_manifest()
        self._opened: WeakValueDictionary[str, Any] = WeakValueDictionary()
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(self._verify, self.manifest.files))

    @cached_property
    def venue(self) -> Venue:
        return self.read(VENUE, Venue)

    @cached_property
    def version(self) -> str:
        """Names this build in logs and reports."""
        digest = hashlib.sha256(msgspec.json.encode(self.manifest.files, order="sorted")).hexdigest()
        return f"{self.manifest.built:%Y-%m-%d}-{digest[:8]}"

    @property
    def whole(self) -> "Bundle":
        return self

    def edition(self, tag: str) -> "Bundle":
        """The files of one of its languages."""
        return self if tag == self.venue.language else _EditionFiles(self, edition_folder(tag))

    def shared(self, folder: str, open_model: Callable[[Path], T]) -> T:
        """The model in a folder of the whole bundle, opened once for all the editions that use it."""
        whole = self.whole
        model: T = whole._opened.get(folder) or whole._opened.setdefault(folder, open_model(whole.folder / folder))
        return model

    def __contains__(self, name: str) -> bool:
        return name in self.manifest.files

    def path(self, name: str) -> Path:
        if name not in self:
            raise self._damaged(f"it has no {name}")
        return self.folder / name

    def read(self, name: str, shape: type[T]) -> T:
        """Decodes one of the bundle's JSON files."""
        return self._decode(name, self.path(name).read_bytes(), shape)

    def _read_manifest(self) -> Manifest:
        path = self.folder / MANIFEST
        if not self.folder.exists():
            raise FoyerError(f"{self.folder}: no such bundle; make one with `foyer build VENUE -o BUNDLE`")
        if not path.is_file():
            raise FoyerError(f"{self.folder}: not a bundle, as it has no {MANIFEST}; make one with `foyer build`")
        if path.stat().st_size > MAX_MANIFEST_BYTES:
            raise self._damaged(f"{MANIFEST} is too large")
        content = path.read_bytes()
        version = self._decode(MANIFEST, content, _AnyManifest).format
        if version > FORMAT_VERSION:
            raise FoyerError(
                f"{self.folder}: the bundle has format {version}, newer than this Foyer reads "
                f"({FORMAT_VERSION}); upgrade Foyer"
            )
        if version < 1:
            raise self._damaged(f"there is no format {version}")
        return self._decode(MANIFEST, content, Manifest)

    def _verify(self, name: str) -> None:
        if PureWindowsPath(name).anchor or "\\" in name or "\0" in name or ".." in PurePosixPath(name).parts:
            raise self._damaged(f"{name!r} lies outside it")
        path = self.folder / name
        try:
            if not path.is_file() or not path.resolve().is_relative_to(self.folder.resolve()):
                raise self._damaged(f"{name!r} is missing")
            if checksum(path) != self.manifest.files[name]:
                raise self._damaged(f"{name!r} does not match its checksum")
        except OSError as error:
            raise self._damaged(f"{name!r} cannot be read ({error.strerror})") from error

    def _decode(self, name: str, content: bytes, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(content, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self._damaged(f"{name} is malformed ({error})") from error

    def _damaged(self, cause: str) -> FoyerError:
        return FoyerError(f"{self.folder}: the bundle is damaged: {cause}; build or copy it again")


class _EditionFiles(Bundle):
    def __init__(self, whole: Bundle, inside: str) -> None:
        self._whole = whole
        self.folder = whole.folder / inside
        names = (name for name in whole.manifest.files if name.startswith(f"{inside}/"))
        files = {name.removeprefix(f"{inside}/"): whole.manifest.files[name] for name in names}
        self.manifest = replace(whole.manifest, files=files)

    @property
    def whole(self) -> Bundle:
        return self._whole
