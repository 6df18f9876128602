"""Opens an xlsx or ods workbook as grids of the text that its author saw."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from foyer_tools.tables.layout import MAX_COLUMNS, Grid
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.shown import shown
from foyer_tools.tables.text import read_bytes

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_CELLS = 5_000_000  # in one sheet, counting each repeat of a merged or repeated cell

Cells = dict[int, dict[int, str]]  # by row, then column, both from 1; empty ones are left out
Span = tuple[int, int, int, int]  # first column, first row, last column, last row


class _TooLargeError(Exception):
    pass


def read_workbook(path: Path, wanted: Callable[[str], bool], problems: Problems) -> dict[str, Grid]:
    """Every sheet by name. Those that are not wanted are left unread, and so empty."""
    if (content := read_bytes(path, problems)) is None:
        return {}
    read = _read_ods if path.suffix.lower() == ".ods" else _read_xlsx
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _TooLargeError(f"{MAX_UNPACKED_BYTES // 2**20} MB when unpacked")
        with warnings.catch_warnings(action="ignore"):  # about styles and drawings, which are not read
            return {name: _grid(cells) for name, cells in read(io.BytesIO(content), wanted)}
    except _TooLargeError as limit:
        problems.error(Place(str(path)), f"passes the limit of {limit}")
    except ModuleNotFoundError:
        raise
    except Exception:  # the readers pass on whatever the zip and XML layers raise
        cause = f"cannot be opened: it is damaged, has a password or is not really {path.suffix}; save it again"
        problems.error(Place(str(path)), cause)
    return {}


def _read_xlsx(file: io.BytesIO, wanted: Callable[[str], bool]) -> Iterator[tuple[str, Cells]]:
    import openpyxl

    for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
        yield sheet.title, _xlsx_cells(sheet) if wanted(sheet.title) else {}


def _xlsx_cells(sheet: Any) -> Cells:
    from openpyxl.utils.cell import range_boundaries
    from openpyxl.utils.escape import unescape

    cells: Cells = {}
    budget = MAX_CELLS
    sheet.reset_dimensions()  # some programs record them wrongly
    for row in sheet.iter_rows():
        budget = _spend(budget, len(row) + 1)
        for cell in row:
            if cell.value is not None:
                text = unescape(cell.value) if isinstance(cell.value, str) else shown(cell.value, cell.number_format)
                cells.setdefault(cell.row, {})[cell.column] = text
    with sheet._get_source() as xml:  # openpyxl lists merged cells only in its mode that builds every cell
        merged = re.findall(rb'mergeCell ref="([A-Z0-9:]+)"', xml.read())
    _fill_merged(cells, (range_boundaries(span.decode()) for span in merged))
    return cells


def _read_ods(file: io.BytesIO, wanted: Callable[[str], bool]) -> Iterator[tuple[str, Cells]]:
    import odfdo

    for table in odfdo.Document(file).body.tables:
        name = table.name or ""
        yield name, _ods_cells(table) if wanted(name) else {}


def _ods_cells(table: Any) -> Cells:
    """Walks the rows as stored, since a sheet may end with one empty row repeated a million times."""
    cells: Cells = {}
    merged: list[Span] = []
    budget, top = MAX_CELLS, 1
    for row in table.get_elements("descendant::table:table-row"):
        height, left = _count(row, "rows-repeated"), 1
        for cell in row.children:
            width = _count(cell, "columns-repeated")
            if text := _ods_text(cell):
                budget = _spend(budget, height * (left + width))
                for number in range(top, top + height):
                    cells.setdefault(number, {}).update(dict.fromkeys(range(left, left + width), text))
                if (depth := _count(cell, "rows-spanned")) > 1:
                    merged.append((left, top, left, top + depth - 1))
            left += width
        top += height
    _fill_merged(cells, merged)
    return cells


def _count(element: Any, what: str) -> int:
    return max(1, int(element.get_attribute_string(f"table:number-{what}") or 1))


def _ods_text(cell: Any) -> str:
    """A date's display may hide which number is the month, so its value is read instead."""
    kind = cell.get_attribute_string("office:value-type")
    text = "\n".join(part.inner_text for part in cell.children if part.tag == "text:p")
    if kind == "date":
        return shown(cell.value, "hh" if ":" in text else "")
    return text or (shown(cell.value if kind == "time" else cell.get_value(), "hh") if kind else "")


def _fill_merged(cells: Cells, merged: Iterable[Span]) -> None:
    """A cell merged down several rows belongs to each of them that holds anything else."""
    budget = MAX_CELLS
    for left, top, _, bottom in merged:
        budget = _spend(budget, bottom - top)
        if text := cells.get(top, {}).get(left):
            for number in range(top + 1, bottom + 1):
                if number in cells:
                    cells[number][left] = text


def _spend(budget: int, cells: int) -> int:
    if cells > budget:
        raise _TooLargeError(f"{MAX_CELLS:,} cells in a sheet")
    return budget - cells


def _grid(cells: Cells) -> Grid:
    if any(max(row) > MAX_COLUMNS for row in cells.values()):
        raise _TooLargeError(f"{MAX_COLUMNS:,} columns")
    return ((number, [row.get(index + 1, "") for index in range(max(row))]) for number, row in sorted(cells.items()))
