"""Turns a table's rows into sentences in which each cell keeps its row's and its column's heading."""

import re
from collections.abc import Sequence

from foyer.search.passages import Block

LONGEST_CELL_CHARACTERS = 400  # a table with more in one cell is a page's layout, not its data
LONGEST_COLUMN_NAME_WORDS = 5

Grid = Sequence[Sequence[str]]  # a merged cell's text is in each place that it covers

_AMOUNT = re.compile(r"[£$€%]|\d[:.]\d|\d ?[ap]m|^\d{1,3}$")


def looks_like_headings(rows: Grid) -> bool:
    """Whether the first row names the columns, where nothing in its style says so."""
    if len(rows) < 2 or len(first := rows[0]) < 3:
        return False
    are_names = all(name and len(name.split()) <= LONGEST_COLUMN_NAME_WORDS for name in first[1:])
    has_figures = any(letter.isdigit() for row in rows[1:] for cell in row[1:] for letter in cell)
    is_plain = len(set(first)) == len(first) and not any(map(_AMOUNT.search, first))
    return are_names and (not first[0] or (is_plain and has_figures))


def row_blocks(headings: Grid, rows: Grid) -> list[Block]:
    """A block for each row, such as "Main Hall, Seats: 150." """
    width = max(map(len, [*headings, *rows]), default=0)
    names = tuple(
        " ".join(dict.fromkeys(row[index] for row in headings if index < len(row) and row[index]))
        for index in range(width)
    )
    blocks = []
    for row in rows:
        if len(set(row)) == 1:  # one cell right across
            parts = list(row[:1])
        else:
            named = [f"{name}: {cell}" if name and cell else cell for name, cell in zip(names, row, strict=False)]
            parts = [*row[:1], *named[1:]]
        if any(parts) and (any(row[1:]) or len(row) == 1 or not headings):
            text = ", ".join(filter(None, parts))
            blocks.append(Block(text if text[-1] in ".?!" else f"{text}.", cells=tuple(row), columns=names))
    return blocks
