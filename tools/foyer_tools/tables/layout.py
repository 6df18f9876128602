"""Finds a table's headings in a grid of cells, and names each row's cells by them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

from foyer.language.loading import shipped
from foyer_tools.tables.problems import Place, Problems, nearest, quoted
from foyer_tools.tables.sheet import MAX_COLUMNS, Cell, cell_name
from foyer_tools.tables.text import tidy

MAX_TITLE_ROWS = 30
MAX_WIDE_TITLES = 3
MISSPELT_HEADING = 0.8  # stricter than a suggestion, since any other heading may be the author's own
AUTHORS_OWN = frozenset({"note", "notes", "comment", "comments", "remarks"})

Grid = Iterable[tuple[int, Sequence[str]]]  # each row's number and cells
Unseen = Mapping[int, Mapping[int, Cell]]  # by row, then column, both from 1

_TAGGED = re.compile(r"(.+?)_?[:：]_?([^\W\d_][\w-]*)")
_DAMAGED_LETTERS = re.compile("\ufffd|â€|Ã[\xa0-\xbf]|Â[£°]")
_OLD_MAC_LETTERS = re.compile("[a-z][ŽÕÓ]")  # é and closing quotes, as older Excel for Mac saves them
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+(09|1\d)")
_FORMULA_ERRORS = frozenset({"#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"})
_FORMULA_ERRORS |= {"#BEZUG!", "#WERT!", "#NV", "#ZAHL!", "#NOM?", "#VALEUR!", "#NOMBRE!", "#¡REF!", "#¡VALOR!", "#N/D"}
_FORMULA_ERRORS |= {"#¿NOMBRE?", "#¡DIV/0!", "#REFERENS!", "#NAMN?", "#VÄRDEFEL!", "#SAKNAS!", "#DIVISION/0!"}


@dataclass(frozen=True)
class Column:
    name: str
    note: str = ""  # for whoever fills it in
    required: bool = False
    also: tuple[str, ...] = ()  # other headings that can only mean this one
    hints: tuple[str, ...] = ()  # words in an unknown heading which show that this one may have been meant


@dataclass(frozen=True)
class Layout:
    name: str
    columns: tuple[Column, ...]
    open_ended: bool = False  # any further column is kept
    max_rows: int = 200_000
    translated: tuple[str, ...] = ()  # the columns that may be given again in another language

    @cached_property
    def _names(self) -> dict[str, str]:
        return {name.replace("_", ""): column.name for column in self.columns for name in (column.name, *column.also)}

    def column(self, heading: str) -> str | None:
        """The column that a heading stands for, with its language if it has one, as "answer:ja"."""
        key, tag = split_tag(heading_key(heading))
        name = self._names.get(key.replace("_", "").replace("-", "").rstrip(":*"))
        return f"{name}:{tag}" if name and tag else name

    def headings_in(self, cells: Sequence[str]) -> int:
        return len({self.column(cell) for cell in cells[:MAX_COLUMNS]} - {None})


@dataclass(frozen=True)
class Row:
    place: Place
    cells: dict[str, str] = field(hash=False)  # by column, with a key for each column that the table has
    translations: dict[str, dict[str, str]] = field(default_factory=dict, hash=False)  # by language, then column

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def in_language(self, code: str) -> "Row":
        """Only the cells that were translated."""
        return Row(self.place, self.translations.get(code, {}))


def heading_key(heading: str) -> str:
    return "_".join(tidy(heading).lower().split())


def split_tag(key: str) -> tuple[str, str]:
    """The two parts of "answer:ja". The second is empty for a plain heading."""
    found = _TAGGED.fullmatch(key)
    return (found[1], found[2].replace("_", "-")) if found else (key, "")


def read_rows(grid: Grid, layout: Layout, source: str, problems: Problems, unseen: Unseen | None = None) -> list[Row]:
    """The rows below the headings, without empty ones. It has none if the headings are unusable."""
    filled = _filled(grid)
    top = list(islice(filled, MAX_TITLE_ROWS))
    if not top:
        return []
    at = max(range(len(top)), key=lambda index: layout.headings_in(top[index][1]))
    number, headings = top[at]
    unseen = {row: cells for row, cells in (unseen or {}).items() if row >= number}
    unseen_headings = unseen.pop(number, {})
    for column, heading in unseen_headings.items():
        if heading_key(heading.text) not in AUTHORS_OWN:
            cause = f"{cell_name(number, column)} is {heading.unseen}, so the column {quoted(heading.text)} is left out"
            problems.warn(Place(source, number), cause)
    if not (columns := _columns(headings, layout, Place(source, number), problems)):
        return []
    _check_titles(top[:at], source, problems)
    rows: list[Row] = []
    for number, cells in chain(top[at + 1 :], filled):
        if cells == headings or (len(cells) == 1 and cells[0].startswith(("# ", "//", "```"))):
            continue
        if len(rows) == layout.max_rows:
            problems.error(Place(source, number), f"passes the limit of {layout.max_rows:,} rows for {layout.name}")
            return []
        place = Place(source, number)
        for index, cell in enumerate(cells):
            if cell and (index >= len(headings) or not headings[index]):
                problems.error(place, f"{quoted(cell)} is in a column with no heading; move it, or add the heading")
            elif cell and index in columns:
                _check_cell(cell, place, problems)
        row = Row(place, {name: cells[index] if index < len(cells) else "" for index, name in columns.items()})
        if any(row.cells.values()):
            rows.append(row)
    needed = {column for column, heading in unseen_headings.items() if layout.column(heading.text)}
    _check_unseen(unseen, {row.place.row for row in rows}, needed | {at + 1 for at in columns}, source, problems)
    return rows


def _check_unseen(unseen: Unseen, kept: set[int], needed: set[int], source: str, problems: Problems) -> None:
    """A whole row is simply left out. An empty cell has a meaning of its own, such as "for ever" or "every day"."""
    for number, cells in unseen.items():
        if number not in kept:
            if reasons := [cell.unseen for column, cell in cells.items() if column in needed]:
                problems.warn(Place(source, number), f"is {reasons[0]}, so it is left out")
            continue
        for column in needed.intersection(cells):
            cause = f"{cell_name(number, column)} is {cells[column].unseen}, and the rest of its row is not"
            problems.error(Place(source, number), f"{cause}; make it plain to see, or empty it, or hide the whole row")


def _filled(grid: Grid) -> Iterator[tuple[int, list[str]]]:
    for number, raw in grid:
        cells = [cell and tidy(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _check_titles(above: list[tuple[int, list[str]]], source: str, problems: Problems) -> None:
    """Sorting a table with its headings leaves rows above them."""
    like_rows = [number for number, cells in above if sum(map(bool, cells)) > 1]
    report = problems.error if len(like_rows) > MAX_WIDE_TITLES else problems.warn
    for number in like_rows:
        report(Place(source, number), "is above the headings, so it is not read; move it below them, or delete it")


def _columns(headings: list[str], layout: Layout, place: Place, problems: Problems) -> dict[int, str]:
    """Column names by position, or nothing if a required one is missing."""
    names = [column.name for column in layout.columns]
    if len(headings) > MAX_COLUMNS:
        problems.error(place, f"passes the limit of {MAX_COLUMNS:,} columns")
        return {}
    if not layout.headings_in(headings):
        problems.error(
            place, f"no row of headings was found; the first row should name the columns: {', '.join(names)}"
        )
        return {}
    absent = set(names) - {layout.column(heading) for heading in headings}
    columns: dict[int, str] = {}
    for index, heading in enumerate(headings):
        key = layout.column(heading) or heading_key(heading)
        if not key or (key in AUTHORS_OWN and not layout.open_ended):
            continue
        if key in columns.values():
            problems.error(place, f"two columns are called {quoted(key)}; merge them, or rename one")
        elif split_tag(key)[0] in names:
            columns[index] = key
        elif key not in names and (meant := _meant(key, layout, absent)):
            problems.error(place, f"{quoted(heading)} is not a column of {layout.name}; did you mean `{meant}`?")
        elif layout.open_ended:
            columns[index] = key
        else:
            problems.warn(place, f"the column {quoted(heading)} is not read; {layout.name} has {', '.join(names)}")
    missing = [column.name for column in layout.columns if column.required and column.name in absent]
    for name in missing:
        problems.error(place, f"the column `{name}` is missing")
    return {} if missing else columns


def _meant(key: str, layout: Layout, absent: set[str]) -> str | None:
    if layout.open_ended:
        return nearest(key, sorted(absent), MISSPELT_HEADING)
    tagged = re.fullmatch(r"(.+?)(?::|_?\(|[_.-])([a-z]{2}(?:-[a-z]+)?)\)?", key)
    if tagged and tagged[2] in shipped() and (meant := nearest(tagged[1], layout.translated)):
        return f"{meant}:{tagged[2]}"
    words = set(re.findall("[a-z]+", key))
    hinted = (column.name for column in layout.columns if not words.isdisjoint((column.name, *column.hints)))
    return nearest(key, [column.name for column in layout.columns]) or next(filter(absent.__contains__, hinted), None)


def _check_cell(cell: str, place: Place, problems: Problems) -> None:
    """Finds the damage that spreadsheets do to what was typed."""
    if cell in _FORMULA_ERRORS:
        problems.error(place, f"a cell holds the spreadsheet error {cell}; type its value in")
    elif _ROUNDED_NUMBER.fullmatch(cell):
        problems.error(place, f"the spreadsheet rounded a number to {cell}; format the cell as text and type it again")
    elif not cell.isascii() and _OLD_MAC_LETTERS.search(cell):
        problems.error(place, f"{quoted(cell)} was saved in an old Mac encoding; save the file again as CSV UTF-8")
    elif not cell.isascii() and _DAMAGED_LETTERS.search(cell):
        problems.warn(place, f"{quoted(cell)} has letters that were damaged in saving; type them again")
