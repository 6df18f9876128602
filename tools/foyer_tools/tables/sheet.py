"""A sheet of a workbook as its author sees it, with a note of what it holds unseen."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

MAX_COLUMNS = 1024
MAX_CELLS = 5_000_000  # in one sheet, counting each repeat of a merged or repeated cell

STRUCK = "struck out"
SAME_COLOUR = "the same colour as its background"
BLANKED = "hidden by its format"
IN_HIDDEN_ROW = "hidden"
IN_HIDDEN_COLUMN = "in a hidden column"

Span = tuple[int, int, int, int]  # first column, first row, last column, last row


class TooLargeError(Exception):
    """Its message is the limit."""


class InDoubtError(Exception):
    """The file does not say what a sheet shows. Its message is the cause and the next step."""

    @classmethod
    def of_conditional_format(cls, cell: str) -> "InDoubtError":
        return cls(f"a conditional format may strike out or hide {cell}; remove that format, and delete what is old")


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    unseen: str = ""  # why none of the text counts, such as STRUCK
    is_number: bool = False  # the file keeps no decimal mark for it, so its text has the English one


@dataclass
class Sheet:
    """Rows and columns are numbered from 1."""

    cells: dict[int, dict[int, Cell]] = field(default_factory=dict)  # by row, then column; empty ones are left out

    def put(self, row: int, column: int, runs: Iterable[Cell]) -> None:
        """`runs` are the stretches of a cell's text that differ in style."""
        runs = list(runs)
        seen = "".join(run.text for run in runs if not run.unseen)
        lost = next((run for run in runs if run.unseen and run.text.strip()), None)
        if lost and not any(map(str.isalnum, seen)):
            cell = Cell("".join(run.text for run in runs), lost.unseen)
        elif seen.strip():
            cell = Cell(seen, is_number=runs[0].is_number)
        else:
            return
        if column > MAX_COLUMNS:
            raise TooLargeError(f"{MAX_COLUMNS:,} columns")
        self.cells.setdefault(row, {})[column] = cell

    def merge(self, spans: Iterable[Span]) -> None:
        """A merged cell covers what the others held, and belongs to each of its rows that holds anything else."""
        budget = Budget()
        for left, top, right, bottom in spans:
            budget.spend(bottom - top + 1)
            cell = self.cells.get(top, {}).get(left)
            for row in filter(None, map(self.cells.get, range(top, bottom + 1))):
                budget.spend(len(row))
                for column in [column for column in row if left <= column <= right]:
                    del row[column]
                if cell:
                    row[left] = cell

    def hide(self, rows: set[int], columns: set[int]) -> None:
        for number, row in self.cells.items():
            for column in list(row) if number in rows else columns.intersection(row):
                row[column] = replace(row[column], unseen=IN_HIDDEN_ROW if number in rows else IN_HIDDEN_COLUMN)

    def mark_numbers(self, decimal: str, thousands: str, columns: Container[int]) -> None:
        """Writes 1,250.50 as a spreadsheet in another language shows it."""
        marks = {".": decimal, ",": thousands}
        for row in self.cells.values():
            for at, cell in row.items():
                if cell.is_number and at in columns and cell.text.count(".") < 2:
                    row[at] = Cell(re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: marks[mark[0]], cell.text), cell.unseen)

    def grid(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's number, and the text that shows in its cells."""
        for number, row in sorted(self.cells.items()):
            seen = {column: cell.text for column, cell in row.items() if not cell.unseen}
            yield number, [seen.get(index + 1, "") for index in range(max(seen, default=0))]

    def unseen(self) -> Mapping[int, Mapping[int, Cell]]:
        rows = ((number, {at: cell for at, cell in row.items() if cell.unseen}) for number, row in self.cells.items())
        return {number: row for number, row in rows if row}


class Budget:
    def __init__(self) -> None:
        self._left = MAX_CELLS

    def spend(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            raise TooLargeError(f"{MAX_CELLS:,} cells in a sheet")


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
