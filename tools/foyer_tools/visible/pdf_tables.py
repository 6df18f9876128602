"""Finds the tables among a PDF page's lines: by their boxes if they are ruled, and otherwise by their alignment."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, product

from foyer.search.passages import Block
from foyer.search.tables import LONGEST_CELL_CHARACTERS, looks_like_headings, row_blocks
from foyer_tools.visible.paragraphs import SOFT_HYPHEN
from foyer_tools.visible.pdf_lines import Line
from foyer_tools.visible.pdf_rules import Box, Rules

LINE_PITCH = 1.7  # in ems, at most, between the lines of one cell
BORDER_PIXELS = 10  # at most, between neighbouring boxes
LONGEST_ROW_NAME_CHARACTERS = 150

Cell = list[Line]
Row = list[Cell]
Span = tuple[float, float]  # left and right


@dataclass(frozen=True)
class Table:
    columns: list[Span]
    rows: list[Row]  # with a cell for each column


class Tables:
    """Reads one document, page by page, since a table's headings hold on the next page too."""

    def __init__(self, longest_boxed_cell: int) -> None:
        self._longest_boxed_cell = longest_boxed_cell
        self._columns: list[Span] = []
        self._headings: list[list[str]] = []
        self._size = 0.0  # of the last table's text

    def among(self, lines: Sequence[Line], rules: Rules) -> Iterator[Line | Block]:
        """The lines, with a Block in place of those of each table row."""
        loose: list[Line] = []
        for boxes, group in _boxed_groups(lines, rules):
            if table := _ruled(boxes, self._longest_boxed_cell):
                yield from self._unruled(loose, rules)
                yield from self._blocks(table)
                loose = []
            else:
                loose += group
        yield from self._unruled(loose, rules)

    def _unruled(self, lines: list[Line], rules: Rules) -> Iterator[Line | Block]:
        for is_table, group in groupby(_rows(lines, rules), _is_table_row):
            rows = list(group)
            carries_on = _line_up([_span(cell) for cell in rows[0]], self._columns)
            if is_table and (carries_on or any(_share_a_gutter(*pair) for pair in pairwise(rows))):
                yield from self._blocks(_aligned(rows, self._columns))
                continue
            prose = [line for row in rows for line in _as_prose(row) if line.text]
            if len(prose) > 2 or any(line.bold or line.size > self._size + 1 for line in prose):  # not a page's foot
                self._columns, self._headings = [], []
            yield from prose

    def _blocks(self, table: Table) -> list[Block]:
        rows = [row for row in table.rows if not row[0] or _text(row[0])]  # unless its name is struck out
        grid = [[_text(cell) for cell in row] for row in rows]
        bold = [all(line.bold for cell in row for line in cell) for row in rows]
        count = (bold.index(False) if False in bold else 0) or int(looks_like_headings(grid))
        if count or len(table.columns) != len(self._columns) or not _line_up(table.columns, self._columns):
            self._headings = grid[:count]
        self._columns = table.columns
        self._size = max(line.size for row in table.rows for cell in row for line in cell)
        return row_blocks(self._headings, grid[count:])


def _boxed_groups(lines: Sequence[Line], rules: Rules) -> list[tuple[dict[Box, Cell], list[Line]]]:
    """Runs of lines whose boxes touch: by box, and in their own order."""
    groups: list[tuple[dict[Box, Cell], list[Line]]] = []
    for line in lines:
        box = rules.box_around((line.left + 0.2 * line.size, line.middle[1]))
        if not box or not groups or not (box in groups[-1][0] or _adjoins(box, groups[-1][0])):
            groups.append(({}, []))
        if box:
            groups[-1][0].setdefault(box, []).append(line)
        groups[-1][1].append(line)
    return groups


def _adjoins(box: Box, others: Iterable[Box]) -> bool:
    """A frame round the page overlaps the boxes within it, and so adjoins none."""
    depths = [min(_overlap(box[::2], other[::2]), _overlap(box[1::2], other[1::2])) for other in others]
    return bool(depths) and abs(max(depths)) <= BORDER_PIXELS


def _ruled(boxes: dict[Box, Cell], longest_cell: int) -> Table | None:
    """A merged cell fills each place that its box covers."""
    lefts, tops = _edges(box.left for box in boxes), _edges(box.top for box in boxes)
    if len(lefts) < 2 or any(len(_text(cell)) > longest_cell for cell in boxes.values()):
        return None
    rows = []
    for top in tops:
        level = [box for box in boxes if box.top <= top < box.bottom - 1]
        rows.append([next((boxes[box] for box in level if box.left <= left < box.right - 1), []) for left in lefts])
    return Table(list(pairwise([*lefts, max(box.right for box in boxes)])), rows)


def _edges(places: Iterable[int]) -> list[int]:
    """The last of each cluster, which lies within every box that starts there."""
    ordered = sorted(set(places))
    return [place for place, after in pairwise(ordered) if after - place > BORDER_PIXELS] + ordered[-1:]


def _rows(lines: Sequence[Line], rules: Rules) -> list[Row]:
    """A line of prose is a row of one cell. Programs write a table cell by cell, so a step to the right is a cell."""
    rows: list[Row] = []
    for line in lines:
        row = rows[-1] if rows else []
        last = row[-1][-1] if row else line
        if row and line.left > last.right and line.baseline < last.baseline + LINE_PITCH * last.size * _depth(row):
            while len(row) == 1 and len(rows) > 1 and _starts_cell(rows[-2], row[0][0], line, rules):
                row[0][:0] = rows.pop(-2)[0]
            row.append([line])
        elif len(row) > 1 and line.left > _span(row[-2])[1] and _is_next_line(last, line, rules):
            row[-1].append(line)
        else:
            rows.append([[line]])
    return rows


def _depth(row: Row) -> float:
    """How many lines lower the next cell may start, as one that is short and set at the foot of its row does."""
    lowest = max(cell[-1].baseline for cell in row)
    return 0.4 + (lowest - row[-1][-1].baseline) / (LINE_PITCH * row[-1][-1].size)


def _starts_cell(before: Row, first: Line, beside: Line, rules: Rules) -> bool:
    """Whether the line before a row's first cell is an earlier line of that cell."""
    line = before[0][0]
    if len(before) > 1 or line.right > beside.left or line.baseline >= first.baseline:
        return False
    is_boxed = rules.part((line.right + 1, line.middle[1]), (beside.left, line.middle[1]))
    is_wrapped = is_boxed or first.text[:1].islower()
    return line.baseline > beside.baseline - 0.8 * line.size or (is_wrapped and _is_next_line(line, first, rules))


def _is_next_line(above: Line, line: Line, rules: Rules) -> bool:
    is_under = (
        0 < line.baseline - above.baseline < LINE_PITCH * line.size and _overlap(_span([above]), _span([line])) > 0
    )
    return is_under and not rules.part(
        (line.left + 1, above.baseline - 0.7 * above.size), (line.left + 1, line.baseline)
    )


def _is_table_row(row: Row) -> bool:
    """Columns of prose also stand side by side."""
    lengths = [len(_text(cell)) for cell in row]
    return len(row) > 1 and lengths[0] <= LONGEST_ROW_NAME_CHARACTERS and max(lengths) <= LONGEST_CELL_CHARACTERS


def _share_a_gutter(row: Row, below: Row) -> bool:
    """As the wide spaces of two justified lines seldom do."""
    gutters = ([(_span(cell)[1], _span(beside)[0]) for cell, beside in pairwise(cells)] for cells in (row, below))
    return any(_overlap(*pair) > 0 for pair in product(*gutters))


def _as_prose(row: Row) -> list[Line]:
    lines = [line for cell in row for line in cell]
    if len(lines) > len(row):
        return lines
    return [replace(lines[0], text=_text(lines) if len(lines) > 1 else lines[0].text, right=lines[-1].right)]


def _aligned(rows: list[Row], known: list[Span]) -> Table:
    """The columns are the fullest row's, or the last table's if this one carries on from it."""
    columns = [_span(cell) for cell in max(rows, key=len)]
    if _line_up(columns, known):
        columns = known
    for row in rows:
        clear = [span for span in map(_span, row) if all(_overlap(span, column) <= 0 for column in columns)]
        if len(clear) < len(row):  # it is aligned as the others are, and fills a column that they leave empty
            columns = sorted(columns + clear * (len(row) < len(columns) or clear[:1] < columns[:1]))
    grid = []
    for row in rows:
        places: Row = [[] for _ in columns]
        grid.append(places)
        start = 0
        for position, cell in enumerate(row):  # in order, leaving room for the rest, however the cells are aligned
            free = range(start, len(columns) - len(row) + position + 1)
            overlaps = [_overlap(_span(cell), columns[index]) for index in free]
            start += overlaps.index(max(overlaps)) + 1
            places[start - 1] = cell
    return Table(columns, grid)


def _line_up(columns: list[Span], others: list[Span]) -> bool:
    """Whether each of the columns lies under one of the others, and no two under the same."""
    under = [[other for other in others if _overlap(column, other) > 0] for column in columns]
    return all(len(found) == 1 for found in under) and len({found[0] for found in under}) == len(columns)


def _text(cell: Cell) -> str:
    return " ".join(line.text for line in cell).replace(f"{SOFT_HYPHEN} ", "").strip()


def _span(cell: Cell) -> Span:
    return min(line.left for line in cell), max(line.right for line in cell)


def _overlap(one: Span, other: Span) -> float:
    """Less than nothing if there is a gap between them."""
    return min(one[1], other[1]) - max(one[0], other[0])
