"""Reads one table from a CSV file, whatever separates its cells."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from foyer_tools.tables.layout import MAX_TITLE_ROWS, Layout, Row, read_rows
from foyer_tools.tables.problems import Place, Problems, quoted
from foyer_tools.tables.text import MAX_FILE_BYTES, read_text

SEPARATORS = ",;\t|"
MAX_LINES = 2**21  # twice a full sheet, which a spreadsheet may save as empty rows
HEAD_LETTERS = 20_000


def read_csv(path: Path, layout: Layout, problems: Problems) -> list[Row]:
    return read_rows(enumerate(read_grid(path, layout, problems), 1), layout, str(path), problems)


def read_grid(path: Path, layout: Layout, problems: Problems) -> list[list[str]]:
    """Every row, as it was typed. `layout` has the headings that are expected."""
    if (text := read_text(path, problems)) is None:
        return []
    source = str(path)
    if text.count("\n") > MAX_LINES:
        problems.error(Place(source), f"passes the limit of {MAX_LINES:,} lines")
        return []
    text = re.sub(r'\A"?sep=.+\n', "", text, flags=re.IGNORECASE)  # Excel neither shows nor counts this line
    separator = separator_of(text, layout)
    grid: list[list[str]] = []
    csv.field_size_limit(MAX_FILE_BYTES)
    try:
        grid.extend(csv.reader(io.StringIO(_close_up_quotes(text, separator)), delimiter=separator, strict=True))
    except csv.Error:
        cause = 'a cell starts with " and does not end with one; close it, and write any " inside it as ""'
        problems.error(Place(source, len(grid) + 1), cause)
        return []
    _find_split_cells(grid, layout, source, problems)
    return grid


def separator_of(text: str, layout: Layout) -> str:
    """The one that brings out the most headings. Failing that, the one that most rows have equally often."""
    lines = text[:HEAD_LETTERS].replace('"', "").split("\n")[:MAX_TITLE_ROWS]

    def fit(mark: str) -> tuple[int, int]:
        unquoted = re.sub(r'"[^"]*"', "", text[:HEAD_LETTERS]).split("\n")
        counts = Counter(line.count(mark) for line in unquoted if mark in line.replace(", ", ""))  # not prose
        return max(layout.headings_in(line.split(mark)) for line in lines), max(counts.values(), default=0)

    return max(SEPARATORS, key=fit)


def _close_up_quotes(text: str, separator: str) -> str:
    """People type spaces around a quoted cell."""
    mark = re.escape(separator)
    return re.sub(rf'(?<![^{mark}\n]) +(?="[^"])|(?<=") +(?={mark}|$)', "", text, flags=re.MULTILINE)


def _find_split_cells(grid: list[list[str]], layout: Layout, source: str, problems: Problems) -> None:
    """An unquoted comma in a sentence would cut it short, and push the rest into the next column."""
    headings = max(grid[:MAX_TITLE_ROWS], key=layout.headings_in, default=[])
    if not layout.headings_in(headings) or any(heading.startswith(" ") for heading in headings):
        return
    widths = Counter(len(cells) for cells in grid if any(cells))
    for number, cells in enumerate(grid, 1):
        is_usual = widths[len(cells)] >= max(2, widths.total() - 1)  # some programs end every row with a separator
        if len(cells) > len(headings) and not is_usual:
            for rest in (cell for cell in cells[1:] if cell.startswith(" ") and cell.strip()):
                cause = f'a cell seems to be cut in two before {quoted(rest)}; put the whole cell between " marks'
                problems.error(Place(source, number), cause)
