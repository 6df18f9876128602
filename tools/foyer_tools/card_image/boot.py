"""Reads and writes files on `bootfs`, the first partition of an image file, which no system update touches."""

import io
import mmap
import re
import shutil
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from nobodd.disk import DiskImage
from nobodd.fat import lfn_valid
from nobodd.fs import FatFileSystem

from foyer.core.errors import FoyerError

CHUNK_BYTES = 2**20
SECTOR_BYTES = 512
FAT32 = 0x0C
SPARE_BYTES = 4 * 2**20  # for folders, and the files that a kiosk writes there

Content = Path | bytes

# FAT's own rule. The library's is narrower, and would refuse a name with a curly apostrophe or a dash.
lfn_valid.regex = re.compile(r'[^\x00-\x1f"*/:<>?\\|]+\Z')


class BootPartition:
    def __init__(self, image: Path, fat: FatFileSystem) -> None:
        self._image = image
        self._fat = fat

    def __contains__(self, name: str) -> bool:
        return bool((self._fat.root / name).exists())

    def read(self, name: str) -> bytes:
        return bytes((self._fat.root / name).read_bytes())

    def write(self, files: Mapping[str, Content]) -> None:
        cluster = self._fat.clusters.size
        needed = sum(_size(content) + cluster for content in files.values()) + SPARE_BYTES
        free = cluster * sum(self._fat.fat[number] == 0 for number in range(2, len(self._fat.clusters)))
        if needed > free:
            raise FoyerError(
                f"the venue needs {needed >> 20:,} MB and the image has room for {free >> 20:,} MB; "
                "flash a build without its largest documents, then install the whole one by stick"
            )
        if needed > shutil.disk_usage(self._image).free:  # a mapped file on a full disk kills the process
            raise FoyerError("the disk that the image goes on is full; free some room, or name another")
        for name, content in files.items():
            path = self._fat.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with _open(content) as source, path.open("wb") as file:
                shutil.copyfileobj(source, file, CHUNK_BYTES)


@contextmanager
def open_boot(image: Path) -> Iterator[BootPartition]:
    with (
        DiskImage(image, access=mmap.ACCESS_WRITE) as disk,
        disk.partitions[1] as first,
        FatFileSystem(first.data, encoding="ascii") as fat,  # so that no name depends on a code page
    ):
        yield BootPartition(image, fat)


def is_whole_card(image: Path) -> bool:
    """Whether it has a FAT32 partition first, and is as long as its partition table says."""
    with image.open("rb") as file:
        table = file.read(SECTOR_BYTES)
        if table[510:] != b"\x55\xaa":
            return False
        entries = list(struct.iter_unpack("<4xB3xII", table[446:510]))
        file.seek(entries[0][1] * SECTOR_BYTES)
        is_fat = entries[0][0] == FAT32 and file.read(SECTOR_BYTES)[82:87] == b"FAT32"
    return is_fat and all((start + count) * SECTOR_BYTES <= image.stat().st_size for _, start, count in entries)


def check_names(names: list[str]) -> None:
    """FAT would refuse, alter or confuse these, and the kiosk would then find its bundle damaged."""
    seen: dict[str, str] = {}
    for name in names:
        if not all(map(lfn_valid, name.split("/"))):
            raise FoyerError(f"{name!r} is not a name that a card can hold; rename it in the venue, and build again")
        if (twin := seen.setdefault(name.casefold(), name)) != name:
            raise FoyerError(f"a card cannot tell {name!r} from {twin!r}; rename one in the venue, and build again")


def _size(content: Content) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size


def _open(content: Content) -> io.BytesIO | io.BufferedReader:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
