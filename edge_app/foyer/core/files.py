"""Small versioned records, in files that a power cut leaves either old or new."""

import os
import stat
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, Protocol, TypeVar

import msgspec

from foyer.core.errors import FoyerError

MAX_RECORD_BYTES = 2**20


class Versioned(Protocol):
    """A dataclass whose `format` defaults to the version that this release writes."""

    @property
    def format(self) -> int: ...


R = TypeVar("R", bound=Versioned)
T = TypeVar("T")


@dataclass(frozen=True)
class _AnyRecord:
    format: int


def decode(content: bytes, shape: type[T], place: object) -> T:
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        # The library's message can quote the content, which may be a stranger's.
        raise FoyerError(f"{place}: it is damaged, or not what its name says") from error


def decode_record(content: bytes, shape: type[R], place: object) -> R:
    version = decode(content, _AnyRecord, place).format
    if version > vars(shape)["format"]:
        raise FoyerError(f"{place}: it has format {version}, newer than this Foyer reads; upgrade Foyer")
    return decode(content, shape, place)


def open_plain(path: Path) -> BufferedReader:
    """Opens a file to read, unless it is a link, or a pipe or device that could block for ever."""
    if not stat.S_ISREG(path.lstat().st_mode):
        raise FoyerError(f"{path}: not a plain file")
    return path.open("rb")


def read_small(path: Path, limit: int = MAX_RECORD_BYTES) -> bytes:
    with open_plain(path) as file:
        if (size := os.fstat(file.fileno()).st_size) > limit:
            raise FoyerError(f"{path}: it is larger than the limit of {limit:,} bytes")
        return file.read(size)


def read_record(path: Path, shape: type[R]) -> R:
    return decode_record(read_small(path), shape, path)


def recall(path: Path, shape: type[R]) -> R | None:
    """The record, or None when it is missing or damaged."""
    try:
        return read_record(path, shape)
    except (OSError, FoyerError):
        return None


def write_record(path: Path, record: Versioned, mode: int = 0o600) -> None:
    replace_file(path, msgspec.json.encode(record), mode)


def replace_file(path: Path, content: bytes, mode: int = 0o600) -> None:
    draft = path.with_name(f"{path.name}.part")
    draft.unlink(missing_ok=True)
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        sync_file(file)
    draft.replace(path)
    sync_folder(path.parent)


def sync_file(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Makes the folder's new names outlast a power cut. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
