"""The pictures and documents that a venue's tables and settings may name."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from foyer.screen.files import PICTURE_TYPES
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader.folder import is_litter

HOMES = ("media", "documents")
PICTURES = tuple(PICTURE_TYPES)
PAGES = (".md", ".txt", ".html", ".htm", ".pdf")


class Files:
    """Names are matched whatever their letter case, which counts on the kiosk and not on most laptops."""

    def __init__(self, folder: Path, problems: Problems) -> None:
        self._folder = folder
        self._problems = problems
        self.names = {path.relative_to(folder).as_posix() for home in HOMES for path in self._walk(folder / home)}
        self._by_key = {_key(name): name for name in sorted(self.names)}
        for path in folder.iterdir():
            if path.name.lower() in HOMES and not (folder / path.name.lower()).exists():
                problems.error(Place(str(path)), f"is not read; rename it `{path.name.lower()}`, in small letters")

    def shown(self, written: str, place: Place) -> str | None:
        """A picture or a page, relative to the venue."""
        return self._find(written, place, HOMES, PICTURES + PAGES) if written else None

    def picture(self, written: str, place: Place) -> str | None:
        """A picture, relative to media/."""
        name = self._find(written, place, HOMES[:1], PICTURES)
        return name and name.partition("/")[2]

    def _find(self, written: str, place: Place, homes: tuple[str, ...], suffixes: tuple[str, ...]) -> str | None:
        path, where = PurePosixPath(written.replace("\\", "/")), " or ".join(f"{home}/" for home in homes)
        if PureWindowsPath(written).anchor or ".." in path.parts or "://" in written:
            self._problems.error(place, f"{quoted(written)} is outside the venue; copy it into {where} and name that")
            return None
        tried = [f"{home}/{path}" for home in homes] + [str(path)] * _key(str(path)).startswith(homes)
        name = next(filter(None, map(self.on_disk, tried)), None)
        if name is None:
            others = (name.partition("/")[2] for name in sorted(self.names) if name.startswith(homes))
            self._problems.error(place, f"there is no {quoted(written)} in {where}{suggestion(path.name, others)}")
        elif not name.lower().endswith(suffixes):
            self._problems.error(place, f"the screen cannot show {quoted(written)}; use one of {' '.join(suffixes)}")
        return name

    def on_disk(self, name: str) -> str | None:
        return name if name in self.names else self._by_key.get(_key(name))

    def _walk(self, path: Path) -> Iterator[Path]:
        """A build publishes these, so a link must not bring in anything else of the laptop's."""
        if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(self._folder.resolve())):
            self._problems.error(Place(str(path)), "is a link to a folder, or out of the venue; put a copy there")
        elif path.is_dir():
            for child in path.iterdir():
                yield from self._walk(child)
        elif path.is_file():
            yield from [] if is_litter(path) else [path]
        elif path.exists():
            self._problems.error(Place(str(path)), "is neither a file nor a folder; remove it")


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
