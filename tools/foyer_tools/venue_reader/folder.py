"""Finds a venue's settings and tables among the files of its folder."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from babel.numbers import get_decimal_symbol, get_group_symbol

from foyer.core.errors import FoyerError
from foyer.core.venue import code_of
from foyer.language.loading import shipped
from foyer_tools.tables.csv_file import read_grid
from foyer_tools.tables.layout import MAX_TITLE_ROWS, Grid, Layout, Row, Unseen, heading_key, read_rows, split_tag
from foyer_tools.tables.problems import Place, Problems, nearest
from foyer_tools.tables.sheet import Sheet
from foyer_tools.tables.workbook import read_workbook, sheet_source
from foyer_tools.venue_reader.departure_columns import with_trips_named
from foyer_tools.venue_reader.language_tags import locale_of
from foyer_tools.venue_reader.layouts import DEPARTURES, LAYOUTS

SETTINGS_FILE = "venue.toml"
WORKBOOKS = ("venue.xlsx", "venue.ods")
TEXT_SUFFIXES = (".csv", ".tsv")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
MISSPELT_NAME = 0.7
EVERYDAY_NAMES = ("paths", "departures")  # a sheet called "baths" or "departments" is no slip


def is_litter(path: Path) -> bool:
    """Whether a system or a spreadsheet left this file behind."""
    return path.name.startswith((".", "~$")) or path.name.lower() in ("thumbs.db", "desktop.ini")


class Folder:
    def __init__(self, path: Path, problems: Problems) -> None:
        if not path.exists():
            raise FoyerError(f"{path}: no such venue; make one with `foyer new {path}`")
        if not path.is_dir():
            raise FoyerError(f"{path}: a venue is a folder; name the folder that holds this file")
        self._path = path
        self._problems = problems
        self._files = sorted(file for file in path.iterdir() if file.is_file() and not is_litter(file))
        self.settings_file = next((file for file in self._files if file.name.lower() == SETTINGS_FILE), None)
        self.sources: dict[str, str] = {}  # where each table is

    def read_tables(self, language: str = "en") -> dict[str, list[Row]]:
        """Every table by name, with no rows where the venue lacks it. `language` is that of the plain columns."""
        tables: dict[str, list[Row]] = {name: [] for name in LAYOUTS}
        strays: list[tuple[Place, str]] = []
        for name, source, rows in self._found(language, strays):
            if name in self.sources:
                self._problems.error(Place(source), f"{name} is also in {self.sources[name]}; keep one of the two")
            else:
                self.sources[name], tables[name] = source, rows
        self._report_strays(strays)
        if not tables["answers"] and not self._problems.errors:
            if "answers" in self.sources:
                self._problems.error(Place(self.sources["answers"]), "has no answers yet; add one below the headings")
            else:
                cause = "has no answers.csv, nor a sheet called answers in venue.xlsx or venue.ods"
                self._problems.error(Place(str(self._path)), f"{cause}; `foyer new` writes a venue to start from")
        return tables

    def is_unreadable(self, name: str, rows: list[Row]) -> bool:
        return not rows and any(error.place.source == self.sources.get(name) for error in self._problems.errors)

    def _found(self, language: str, strays: list[tuple[Place, str]]) -> Iterator[tuple[str, str, list[Row]]]:
        for file in self._files:
            name, suffix = _plain(file.stem), file.suffix.lower()
            if name in LAYOUTS and suffix in TEXT_SUFFIXES:
                grid = enumerate(read_grid(file, LAYOUTS[name], self._problems), 1)
                yield name, str(file), self._rows(grid, LAYOUTS[name], str(file))
            elif file.name.lower() in WORKBOOKS:
                for title, sheet in read_workbook(file, lambda title: _plain(title) in LAYOUTS, self._problems).items():
                    source = sheet_source(file, title)
                    if layout := LAYOUTS.get(_plain(title)):
                        _mark_numbers(sheet, layout, language)
                        yield layout.name, source, self._rows(sheet.grid(), layout, source, sheet.unseen())
                    else:
                        strays.append((Place(source), title))
            elif suffix in TABLE_SUFFIXES or name.partition(".")[0] in LAYOUTS:
                strays.append((Place(str(file)), file.stem))
            elif not self.settings_file and (suffix == ".toml" or name == SETTINGS_FILE):
                self._problems.warn(Place(str(file)), f"is not read; settings belong in a file called {SETTINGS_FILE}")

    def _rows(self, grid: Grid, layout: Layout, source: str, unseen: Unseen | None = None) -> list[Row]:
        named = with_trips_named(grid) if layout is DEPARTURES else grid
        return read_rows(named, layout, source, self._problems, unseen)

    def _report_strays(self, strays: list[tuple[Place, str]]) -> None:
        """A table under a slightly wrong name would be dropped without a word."""
        absent = [name for name in LAYOUTS if name not in self.sources]
        for place, name in strays:
            meant = [nearest(word, absent, MISSPELT_NAME) for word in re.findall("[a-z]+", name.lower())]
            if table := next(filter(None, meant), None):
                report = (
                    self._problems.error if len(meant) == 1 and table not in EVERYDAY_NAMES else self._problems.warn
                )
                report(place, f"is not read; did you mean `{table}.csv`, or a sheet `{table}` in venue.xlsx?")
            elif twin := next((table for table in self.sources if table in re.findall("[a-z]+", name.lower())), None):
                self._problems.warn(place, f"is not read, since {twin} is in {self.sources[twin]}; keep one of the two")
            elif "answers" in absent:
                self._problems.warn(place, "is not read; call a workbook venue.xlsx, and its first sheet answers")


def _mark_numbers(sheet: Sheet, layout: Layout, language: str) -> None:
    """Each column's as its own language writes them, since a German voice would read 1,200 as little more than 1."""
    top = [cells for _, cells in islice(sheet.grid(), MAX_TITLE_ROWS)]
    columns: dict[str, set[int]] = {}
    for at, heading in enumerate(max(top, key=layout.headings_in, default=[]), 1):
        tag = split_tag(heading_key(heading))[1]
        columns.setdefault(tag if code_of(tag) in shipped() else language, set()).add(at)
    for tag in (tag for tag in columns if code_of(tag) != "en"):
        locale = locale_of(tag)
        sheet.mark_numbers(get_decimal_symbol(locale), get_group_symbol(locale), columns[tag])


def _plain(name: str) -> str:
    return name.strip().lower()
