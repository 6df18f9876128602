"""Writes cells into a CSV file, keeping its separator, its line endings and whatever else it holds."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Mapping, Sequence

from foyer_tools.tables.csv_file import separator_of
from foyer_tools.tables.layout import Layout
from foyer_tools.tables.text import decoded

_DECIMAL = re.compile(r"\d+\.\d+")


def edit_csv(
    content: bytes,
    grid: Sequence[Sequence[str]],
    layout: Layout,
    cells: Mapping[tuple[int, int], str],
    removed: Collection[int],
) -> bytes:
    """`grid` is what `content` holds. Rows and columns are numbered from 1."""
    text = decoded(content) if content else ""
    declared = found[0] if (found := re.match(r'"?sep=.+\n', text, re.IGNORECASE)) else ""
    separator = separator_of(text.removeprefix(declared), layout)
    rows = [list(row) for row in grid]
    for (number, column), cell in cells.items():
        rows += [[] for _ in range(number - len(rows))]
        row = rows[number - 1]
        row += [""] * (column - len(row))
        # Where commas mark decimals, a spreadsheet would take 12.5 for the 12th of May.
        row[column - 1] = cell.replace(".", ",") if separator == ";" and _DECIMAL.fullmatch(cell) else as_cell(cell)
    width = max(map(len, rows))
    for number in {number for number, _ in cells}:
        rows[number - 1] += [""] * (width - len(rows[number - 1]))
    ending = "\n" if content and b"\r" not in content else "\r\n"
    written = io.StringIO()
    written.write(declared.replace("\n", ending))
    kept = (row for number, row in enumerate(rows, 1) if number not in removed)
    csv.writer(written, delimiter=separator, lineterminator=ending).writerows(kept)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return written.getvalue().encode("utf-16")
    is_plain = content and content.isascii() and written.getvalue().isascii()
    return written.getvalue().encode("ascii" if is_plain else "utf-8-sig")  # the mark is for Excel


def as_cell(text: str) -> str:
    """A spreadsheet would take it for a formula. The reader drops the apostrophe again, but not from a typed list."""
    return f"'{text}" if text.startswith(("=", "+", "@", "-")) and "\n" not in text else text
