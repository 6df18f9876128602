"""Small versioned records, in files that a power cut leaves either old or new."""

import errno
import os
import secrets
import stat
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, Generic, Protocol, TypeVar

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.held_files import move

MAX_RECORD_BYTES = 2**20
DRAFT_ENDING = ".part"


class NewerFormat(FoyerError):
    def __init__(self, place: object, version: int) -> None:
        super().__init__(f"{place}: it has format {version}, newer than this Foyer reads; upgrade Foyer")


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
        raise NewerFormat(place, version)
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


class StateFile(Generic[R]):
    """A record that the kiosk can start without. What could not be read is never lost by writing in its place."""

    def __init__(self, path: Path, shape: type[R]) -> None:
        self.path = path
        self.found: R | None = None
        self.barred: str | None = None  # why it is left alone until the next start
        self.exists = True
        self.is_newer = self._is_damaged = False
        try:
            self.found = read_record(path, shape)
        except (FileNotFoundError, NotADirectoryError):
            self.exists = False
        except OSError as error:
            self.barred = f"{path} could not be read ({error.strerror})"
        except NewerFormat:
            self.barred, self.is_newer = f"{path} was written by a newer Foyer", True
        except FoyerError:
            self._is_damaged = True

    def write(self, record: R) -> None:
        if self.barred:
            raise OSError(errno.EPERM, self.barred)
        if self._is_damaged:
            move(self.path, self.path.with_name(f"{self.path.name}.damaged"))
            self._is_damaged = False
        write_record(self.path, record)


def write_record(path: Path, record: Versioned, mode: int = 0o600) -> None:
    replace_file(path, msgspec.json.encode(record), mode)


def replace_file(path: Path, content: bytes, mode: int = 0o600) -> None:
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}{DRAFT_ENDING}")  # its own, whoever else is writing
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            sync_file(file)
        move(draft, path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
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
