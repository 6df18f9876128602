"""Writes a bundle beside its destination and swaps it in whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec

from foyer.core.bundle import FORMAT_VERSION, MANIFEST, VENUE, Manifest, checksum, edition_folder
from foyer.core.errors import FoyerError
from foyer.core.held_files import is_held, move, patiently, remove_folder
from foyer.core.scratch import scratch_folder
from foyer.core.venue import Venue


class BundleWriter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        """Where to write the file `name`. Its folder exists."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def of_edition(self, tag: str) -> "BundleWriter":
        """For a language other than the default."""
        return BundleWriter(self.folder / edition_folder(tag))

    def write_json(self, name: str, value: object) -> None:
        self.path(name).write_bytes(msgspec.json.encode(value))

    def copy(self, source: Path, name: str) -> None:
        """Copies a file, or all that a folder holds."""
        if source.is_dir():
            for child in source.iterdir():
                self.copy(child, f"{name}/{child.name}")
        else:
            shutil.copyfile(source, self.path(name))

    def list_files(self) -> None:
        """Writes the manifest of what is there so far, so that the draft can be opened."""
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file() and path != self.folder / MANIFEST)
        files = {path.relative_to(self.folder).as_posix(): checksum(path) for path in paths}
        self.write_json(MANIFEST, Manifest(FORMAT_VERSION, datetime.now(UTC), files))

    def seal(self) -> None:
        self.list_files()
        for path in filter(Path.is_file, self.folder.rglob("*")):
            with patiently(partial(path.open, "rb+")) as file:
                os.fsync(file.fileno())


def add_venue(venue: Venue, writer: BundleWriter) -> None:
    writer.write_json(VENUE, replace(venue, editions=()))
    for edition in venue.editions:
        writer.of_edition(edition.language).write_json(VENUE, edition)


@contextmanager
def write_bundle(destination: Path) -> Iterator[BundleWriter]:
    """The last bundle stays whole unless the body finishes."""
    destination = destination.resolve()
    previous = destination.with_name(f".{destination.name}.previous")
    if previous.is_dir() and not destination.exists():  # a build was killed in the middle of the swap
        move(previous, destination)
    _refuse_other_files(destination)
    with scratch_folder(destination.parent, f".{destination.name}.building-") as scratch:
        writer = BundleWriter(scratch / "bundle")
        writer.folder.mkdir()
        yield writer
        writer.seal()
        _refuse_other_files(destination)  # again, since a build takes minutes
        try:
            _swap(writer.folder, destination, previous)
        except OSError as error:
            if is_held(error):
                raise FoyerError(
                    f"{destination}: Windows would not let it be replaced, so it is unchanged; "
                    "close any window or program that is using the folder, and build again"
                ) from error
            raise


def _swap(draft: Path, destination: Path, previous: Path) -> None:
    remove_folder(previous)
    if destination.exists():
        move(destination, previous)
    try:
        move(draft, destination)
    except BaseException:
        if previous.exists() and not destination.exists():
            move(previous, destination)
        raise
    with suppress(OSError):  # the next build clears it
        remove_folder(previous)


def _refuse_other_files(destination: Path) -> None:
    """A build replaces its destination, so that must hold nothing of the user's own."""
    if not destination.exists():
        return
    if not destination.is_dir():
        raise FoyerError(f"{destination}: a file is in the way; a bundle is a folder, so choose another name")
    try:
        listed = {MANIFEST, *msgspec.json.decode((destination / MANIFEST).read_bytes(), type=Manifest).files}
    except (OSError, msgspec.DecodeError):
        listed = set()
    for path in destination.rglob("*"):
        name = path.relative_to(destination).as_posix()
        system_litter = path.name in {".DS_Store", "Thumbs.db", "desktop.ini"} or path.name.startswith("._")
        if path.is_file() and name not in listed and not system_litter:
            raise FoyerError(f"{destination}: a build would delete {name}; move it away, or choose another folder")
