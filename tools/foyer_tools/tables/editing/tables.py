"""Applies changes to rows, which it finds by what they hold. So a change still fits after other edits to the file."""

import io
import stat
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.files import replace_file
from foyer_tools.tables.csv_file import read_grid
from foyer_tools.tables.editing.csv_cells import edit_csv
from foyer_tools.tables.editing.workbook_cells import FormulaError, edit_workbook
from foyer_tools.tables.layout import MAX_TITLE_ROWS, Layout, Row, heading_key, read_rows
from foyer_tools.tables.ods import ods_sheets
from foyer_tools.tables.problems import Problems
from foyer_tools.tables.sheet import Sheet
from foyer_tools.tables.text import tidy
from foyer_tools.tables.workbook import sheet_source
from foyer_tools.tables.xlsx import xlsx_sheets

Cells = dict[str, str]  # by column


@dataclass(frozen=True)
class Change:
    """With no `before` it adds a row, and with no `after` it removes one. Otherwise both have the same columns."""

    table: str
    before: Cells | None
    after: Cells | None

    def reversed(self) -> "Change":
        return Change(self.table, self.after, self.before)


@dataclass
class Table:
    """One table, as its file held it when it was read. The file need not exist yet."""

    layout: Layout
    path: Path
    content: bytes = b""
    title: str | None = None  # of its sheet, in a workbook
    grid: dict[int, Sequence[str]] = field(default_factory=dict)  # by row, from 1
    taken: tuple[int, int] = (0, 0)  # the last row and column that hold anything, seen or not

    @classmethod
    def of_csv(cls, layout: Layout, path: Path) -> "Table":
        problems, content = Problems(), path.read_bytes()
        grid = dict(enumerate(read_grid(path, layout, problems), 1))
        problems.raise_errors()
        filled = [(number, at) for number, row in grid.items() for at, cell in enumerate(row, 1) if cell.strip()]
        return cls(layout, path, content, None, dict(grid), _extent(filled))

    @classmethod
    def of_sheet(cls, layout: Layout, path: Path, content: bytes, title: str, sheet: Sheet) -> "Table":
        filled = [(number, column) for number, row in sheet.cells.items() for column in row]
        return cls(layout, path, content, title, dict(sheet.grid()), _extent(filled))

    @property
    def source(self) -> str:
        return str(self.path) if self.title is None else sheet_source(self.path, self.title)

    @cached_property
    def rows(self) -> list[Row]:
        """With every column that has a heading, Foyer's or not."""
        return read_rows(self.grid.items(), replace(self.layout, open_ended=True), self.source, Problems())

    def changed(self, changes: Iterable[Change], content: bytes) -> bytes:
        """`content` is its file, perhaps with other sheets already changed."""
        cells, removed = self._cells(changes)
        if self.title is None:
            return edit_csv(content, list(self.grid.values()), self.layout, cells, removed)
        # A removed row is left empty, since formulas, comments and merged cells all count rows.
        cells |= {(number, at): "" for number in removed for at, cell in enumerate(self.grid[number], 1) if cell}
        try:
            content = edit_workbook(content, self._is_ods, self.title, cells)
        except FormulaError as cell:
            raise FoyerError(f"{self.source}: {cell} holds a formula, so change it in the workbook") from None
        if _shown(self._read_again(content).items()) != {
            at: text for at, text in (_shown(self.grid.items()) | cells).items() if text
        }:
            raise FoyerError(f"{self.source}: the cells to be changed are merged or hidden; make them plain cells")
        return content

    @property
    def _is_ods(self) -> bool:
        return self.path.suffix.lower() == ".ods"

    def _read_again(self, content: bytes) -> dict[int, list[str]]:
        with warnings.catch_warnings(action="ignore"):
            sheets = (ods_sheets if self._is_ods else xlsx_sheets)(io.BytesIO(content))
            return dict(next(read for title, _, read in sheets if title == self.title)().grid())

    def _cells(self, changes: Iterable[Change]) -> tuple[dict[tuple[int, int], str], set[int]]:
        """The cells to write, and the rows to remove."""
        last_row, last_column = self.taken
        top = [number for number, row in self.grid.items() if any(map(tidy, row))][:MAX_TITLE_ROWS]
        head = max(top, key=lambda number: self.layout.headings_in(self.grid[number]), default=last_row + 1)
        named = (self.layout.column(heading) or heading_key(heading) for heading in self.grid.get(head, ()))
        columns = {name: at for at, name in enumerate(named, 1)}
        cells: dict[tuple[int, int], str] = {}

        def put(number: int, column: str, text: str) -> None:
            if column not in columns:
                columns[column] = max([last_column, *columns.values()]) + 1
                cells[head, columns[column]] = column
            cells[number, columns[column]] = text

        for column in () if top else self.layout.columns:
            put(head, column.name, column.name)
        key = [column.name for column in self.layout.columns if column.required][-1]  # every change names it
        unused: dict[str, list[Row]] = {}
        for row in self.rows:
            unused.setdefault(row[key], []).append(row)
        removed, last_row = set(), max(last_row, head)
        for change in changes:
            if change.before is None:
                number = last_row = last_row + 1
            else:
                alike = unused.get(change.before[key], [])
                alike.remove(row := self._find(alike, change.before, whole=change.after is None))
                number = row.place.row
            if change.after is None:
                removed.add(number)
            for name, text in (change.after or {}).items():
                if text != (change.before or {}).get(name, ""):
                    put(number, name, text)
        if len(self.rows) + last_row - max(self.taken[0], head) - len(removed) > self.layout.max_rows:
            raise FoyerError(f"{self.source}: it is at the limit of {self.layout.max_rows:,} rows")
        return cells, removed

    def _find(self, rows: list[Row], cells: Cells, whole: bool) -> Row:
        """A row is removed only if nothing more has been typed into it."""
        for row in rows:
            if all(_same(row[name], cells.get(name, "")) for name in (cells | row.cells if whole else cells)):
                return row
        raise FoyerError(f"{self.source}: that row has since been edited there, so it is left as it is")


def apply(tables: Mapping[str, Table], changes: Sequence[Change]) -> None:
    """All of them, or none."""
    old: dict[Path, bytes] = {}
    new: dict[Path, bytes] = {}
    for name in dict.fromkeys(change.table for change in changes):
        table = tables[name]
        content = new.get(table.path, old.setdefault(table.path, table.content))
        new[table.path] = table.changed([change for change in changes if change.table == name], content)
    for path, content in old.items():
        if lock := next(_locks(path), None):
            cause = f"is open in a spreadsheet, which would save over this change; close it (or delete {lock.name})"
            raise FoyerError(f"{path}: {cause}")
        if (path.read_bytes() if path.exists() else b"") != content:
            raise FoyerError(f"{path}: it was saved just now by another program; try again")
    written: list[Path] = []
    try:
        for path, content in new.items():
            _save(path, content)
            written.append(path)
    except OSError as error:
        for other in written:
            with suppress(OSError):
                _save(other, old[other]) if old[other] else other.unlink()
        raise FoyerError(f"{path}: cannot be written ({error.strerror}); is it open in a spreadsheet?") from error


def _locks(path: Path) -> Iterator[Path]:
    """What Excel and LibreOffice leave beside a file that they have open."""
    return filter(Path.exists, (path.with_name(f"~${path.name}"), path.with_name(f".~lock.{path.name}#")))


def _save(path: Path, content: bytes) -> None:
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o666
    if not mode & stat.S_IWUSR:
        raise PermissionError(0, "it is read-only")
    replace_file(path.resolve(), content, mode)


def _same(one: str, other: str) -> bool:
    """A spreadsheet may save 12.5 again as 12,50."""
    with suppress(ValueError):
        return one == other or float(one.replace(",", ".")) == float(other.replace(",", "."))
    return False


def _shown(grid: Iterable[tuple[int, Sequence[str]]]) -> dict[tuple[int, int], str]:
    return {(number, at): cell for number, row in grid for at, cell in enumerate(row, 1) if cell}


def _extent(filled: list[tuple[int, int]]) -> tuple[int, int]:
    return max((number for number, _ in filled), default=0), max((column for _, column in filled), default=0)
