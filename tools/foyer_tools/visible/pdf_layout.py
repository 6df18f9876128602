"""Puts a PDF page's words into lines and tables, by where they stand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product

from foyer.search.passages import BLACKED_OUT, Block
from foyer.search.tables import LONGEST_CELL_CHARACTERS, looks_like_headings, row_blocks
from foyer_tools.visible.paragraphs import BULLET, SOFT_HYPHEN
from foyer_tools.visible.pdf_words import Point, Word

CELL_GAP = 1.2  # in ems; the spaces of justified text are narrower
LINE_PITCH = 1.7  # in ems, at most, between the lines of one cell
LONGEST_ROW_NAME_CHARACTERS = 150

IsRuled = Callable[[Point, Point], bool]


@dataclass(frozen=True)
class Line:
    """Words side by side with no wide gap: a line of a paragraph, or of a table's cell."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, self.baseline - 0.3 * self.size


Cell = list[Line]
Row = list[Cell]


def lines_of(words: Sequence[Word], is_ruled: IsRuled) -> list[Line]:
    """Without what cannot be seen. A hole in a sentence is marked, since the rest of it may mean something else."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and _follows(word, runs[-1], is_ruled):
            runs[-1].append(word)
        else:
            runs.append([word])
    lines = []
    for run in runs:
        text = ""
        for word in run:
            is_hole = word.sight == "unseen" and text.strip()[-1:] not in ".?!"
            shown = word.text if word.sight == "seen" else BLACKED_OUT * (is_hole or word.sight == "blacked out")
            text += " " * (not word.joined) + shown
        if text.strip() or run[0].sight == "struck":  # a struck cell still holds its place in a table
            size, bold = min(word.size for word in run), all(word.bold for word in run)
            lines.append(Line(" ".join(text.split()), run[0].left, run[-1].right, run[0].baseline, size, bold))
    return lines


def _follows(word: Word, run: list[Word], is_ruled: IsRuled) -> bool:
    last = run[-1]
    size, gap = max(word.size, last.size), word.left - last.right
    if abs(word.baseline - last.baseline) > 0.6 * size or gap < -size:
        return False
    if gap < 0.4 * size or (len(run) == 1 and BULLET.fullmatch(f"{last.text} ")):
        return True
    height = last.baseline - 0.7 * size
    return gap < CELL_GAP * size and not is_ruled((last.right + 1, height), (word.left - 1, height))


class Tables:
    """Finds the tables of one document, page by page, since a table's headings hold on the next page too."""

    def __init__(self) -> None:
        self._columns: Row = []
        self._headings: list[list[str]] = []

    def among(self, lines: Sequence[Line], is_ruled: IsRuled) -> Iterator[Line | Block]:
        """The lines, with a Block in place of those of each table row."""
        for is_table, group in groupby(_rows(lines, is_ruled), _is_table_row):
            rows = list(group)
            if is_table and (len(rows) > 1 or self._continues(rows) or all(len(cell) == 1 for cell in rows[0])):
                yield from self._blocks(rows, is_ruled)
                continue
            prose = [line for row in rows for cell in row for line in cell if line.text]
            if len(prose) > 2:  # more than a label between rows, or the foot and head of a page
                self._columns, self._headings = [], []
            yield from prose

    def _continues(self, rows: list[Row]) -> bool:
        widest = max(rows, key=len)
        return len(widest) == len(self._columns) and all(
            _overlap(cell, column) > 0 for cell, column in zip(widest, self._columns, strict=True)
        )

    def _blocks(self, rows: list[Row], is_ruled: IsRuled) -> list[Block]:
        continues = self._continues(rows)
        columns = self._columns if continues else _columns(rows)
        grid = _grid(rows, columns, is_ruled)
        bold = [all(line.bold for cell in row for line in cell) for row in rows]
        count = bold.index(False) if False in bold else 0
        count = count or (not (continues and self._headings) and looks_like_headings(grid))
        self._columns, self._headings = columns, grid[:count] if count or not continues else self._headings
        return row_blocks(self._headings, grid[count:])


def _rows(lines: Sequence[Line], is_ruled: IsRuled) -> list[Row]:
    """A line of prose is a row of one cell. Programs write a table cell by cell, so a step to the right is a cell."""
    rows: list[Row] = []
    for line in lines:
        row = rows[-1] if rows else []
        last = row[-1][-1] if row else line
        if row and line.left > last.right and line.baseline < last.baseline + LINE_PITCH * last.size * _depth(row):
            while len(row) == 1 and len(rows) > 1 and _starts_cell(rows[-2], row[0][0], line, is_ruled):
                row[0][:0] = rows.pop(-2)[0]
            row.append([line])
        elif len(row) > 1 and line.left > _right(row[-2]) and _is_next_line(last, line, is_ruled):
            row[-1].append(line)
        else:
            rows.append([[line]])
    return rows


def _depth(row: Row) -> float:
    """How many lines lower the next cell may start, as one that is short and set at the foot of its row does."""
    lowest = max(cell[-1].baseline for cell in row)
    return 0.4 + (lowest - row[-1][-1].baseline) / (LINE_PITCH * row[-1][-1].size)


def _starts_cell(before: Row, first: Line, beside: Line, is_ruled: IsRuled) -> bool:
    """Whether the line before a row's first cell is an earlier line of that cell."""
    line = before[0][0]
    if len(before) > 1 or line.right > beside.left or line.baseline >= first.baseline:
        return False
    is_boxed = is_ruled((line.right + 1, line.middle[1]), (beside.left, line.middle[1]))
    is_wrapped = is_boxed or first.text[:1].islower()
    return line.baseline > beside.baseline - 0.8 * line.size or (is_wrapped and _is_next_line(line, first, is_ruled))


def _is_next_line(above: Line, line: Line, is_ruled: IsRuled) -> bool:
    is_under = 0 < line.baseline - above.baseline < LINE_PITCH * line.size and _overlap([above], [line]) > 0
    return is_under and not is_ruled((line.left + 1, above.baseline - 0.7 * above.size), (line.left + 1, line.baseline))


def _is_table_row(row: Row) -> bool:
    """Columns of prose also stand side by side."""
    lengths = [len(_text(cell)) for cell in row]
    return len(row) > 1 and lengths[0] <= LONGEST_ROW_NAME_CHARACTERS and max(lengths) <= LONGEST_CELL_CHARACTERS


def _columns(rows: list[Row]) -> Row:
    """One line as wide as each column: the cells of the fullest rows, and any that stand clear of those."""
    fullest = max(rows, key=len)
    columns = [_spanning(cell) for cell in fullest]
    for cell in (cell for row in sorted(rows, key=len, reverse=True) for cell in row):
        under = [index for index, column in enumerate(columns) if _overlap(cell, column) > 0]
        if len(under) == 1:
            columns[under[0]] = _spanning(columns[under[0]] + cell)
        elif not under and all(len(row) < len(fullest) or row is fullest for row in rows) and len(columns) < 50:
            columns.append(_spanning(cell))
    return sorted(columns, key=_left)


def _grid(rows: list[Row], columns: Row, is_ruled: IsRuled) -> list[list[str]]:
    """Each row's text by column. In a ruled table, a merged cell fills each place that no line parts from it."""
    placed: dict[tuple[int, int], Cell] = {}
    for number, row in enumerate(rows):
        start = 0
        for position, cell in enumerate(row):  # in order, leaving room for the rest, however the cells are aligned
            free = range(start, len(columns) - len(row) + position + 1)
            start = max((_overlap(cell, columns[index]), -index) for index in free)[1] * -1 + 1
            placed[number, start - 1] = cell
    heights = [row[-1][0].middle[1] for row in rows]
    across = [column[0].middle[0] for column in columns]
    has_rules = is_ruled((across[0], heights[0]), (across[-1], heights[0]))
    has_rules = has_rules and is_ruled((across[-1], heights[0]), (across[-1], heights[-1]))
    grid = [[""] * len(columns) for _ in rows]
    for number, index in product(range(len(rows)), range(len(columns))):
        cell = placed.get((number, index), [])
        if not cell and has_rules:
            in_line = (other for (y, x), other in placed.items() if y == number or x == index)
            spot = across[index], heights[number]
            cell = next((other for other in in_line if not is_ruled(spot, other[0].middle)), [])
        grid[number][index] = _text(cell)
    return [row for number, row in enumerate(grid) if (number, 0) not in placed or row[0]]  # unless its name is struck


def _spanning(lines: list[Line]) -> Cell:
    return [replace(lines[0], left=_left(lines), right=_right(lines))]


def _text(cell: Cell) -> str:
    return " ".join(line.text for line in cell).replace(f"{SOFT_HYPHEN} ", "").strip()


def _left(cell: Cell) -> float:
    return min(line.left for line in cell)


def _right(cell: Cell) -> float:
    return max(line.right for line in cell)


def _overlap(one: Cell, other: Cell) -> float:
    """Less than nothing if there is a gap between them."""
    return min(_right(one), _right(other)) - max(_left(one), _left(other))
