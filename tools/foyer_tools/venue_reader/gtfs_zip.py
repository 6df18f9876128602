"""Reads the tables inside a GTFS zip, and refuses at once any that is too large."""

import csv
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path, PurePosixPath

from foyer.core.errors import FoyerError
from foyer.core.typed_files import as_text

STOP_TIMES = "stop_times.txt"
MAX_STOP_TIMES_BYTES, MAX_TABLE_BYTES = 1000 * 2**20, 200 * 2**20
MAX_PACKING, PACKED_FREELY_BYTES = 200, 16 * 2**20  # real timetables unpack to about ten times their size
USED = frozenset(
    f"{name}.txt"
    for name in (
        "agency",
        "stops",
        "routes",
        "trips",
        "stop_times",
        "calendar",
        "calendar_dates",
        "frequencies",
        "feed_info",
    )
)


class FeedError(Exception):
    """Its message follows the feed's name."""


class FeedZip:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        named = ((PurePosixPath(member.filename.replace("\\", "/").lower()), member) for member in archive.infolist())
        members = {path: member for path, member in named if path.name in USED and "__macosx" not in path.parts}
        folders = [path.parent for path in members if path.name == STOP_TIMES]
        if len(folders) != 1:
            raise FeedError(
                "holds several feeds; zip each by itself" if folders else f"is no GTFS feed: it has no {STOP_TIMES}"
            )
        self._members = {path.name: member for path, member in members.items() if path.parent == folders[0]}
        for name, member in self._members.items():
            limit = MAX_STOP_TIMES_BYTES if name == STOP_TIMES else MAX_TABLE_BYTES
            if member.file_size > limit:
                raise FeedError(f"{name} passes the limit of {limit // 2**20:,} MB; ask for a feed of your own area")
            if member.file_size > max(PACKED_FREELY_BYTES, MAX_PACKING * member.compress_size):
                raise FeedError(f"{name} unpacks to more than the limit of {MAX_PACKING} times its size")

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def rows(self, name: str, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[tuple[str, ...]]:
        """The cells of these columns, untrimmed. An optional column that is absent gives empty ones."""
        if name not in self:
            raise FeedError(f"is no whole GTFS feed: it has no {name}")
        try:
            with self._archive.open(self._members[name]) as file:
                # Only this table is too large to hold, and it has hardly a word in it.
                is_large = name == STOP_TIMES
                text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="") if is_large else _whole(file.read())
                yield from _cells(csv.reader(text, skipinitialspace=True), name, required, optional)
        except (csv.Error, FoyerError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise FeedError(f"{name} cannot be read ({error}); download the feed again") from error


def open_feed(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise FeedError("is damaged, or is no zip file; download it again") from error


def _whole(content: bytes) -> io.StringIO:
    return io.StringIO(as_text(content), newline="")


def _cells(
    rows: Iterable[list[str]], name: str, required: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[str, ...]]:
    rows = filter(any, rows)
    if not (headings := [heading.strip().lower() for heading in next(rows, [])]):
        return
    if missing := [column for column in required if column not in headings]:
        raise FeedError(f"{name} has no column `{missing[0]}`")
    width = len(headings)
    wanted = itemgetter(*(headings.index(column) if column in headings else width for column in (*required, *optional)))
    for row in rows:
        row[width:] = [""] * (width + 1 - min(len(row), width))
        yield wanted(row)
