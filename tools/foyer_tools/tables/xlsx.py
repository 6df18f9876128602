"""Reads the sheets of an xlsx workbook."""

import colorsys
import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.worksheet.table import Table
from openpyxl.xml.functions import fromstring

from foyer_tools.tables.colours import BLACK, WHITE, Colour, blends_in, from_hex
from foyer_tools.tables.sheet import (
    BLANKED,
    MAX_COLUMNS,
    SAME_COLOUR,
    STRUCK,
    Budget,
    Cell,
    InDoubtError,
    Sheet,
    cell_name,
)
from foyer_tools.tables.shown import shown

LEAST_HEIGHT_POINTS = 2
LEAST_WIDTH_LETTERS = 0.5
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))


def xlsx_sheets(file: io.BytesIO) -> Iterator[tuple[str, bool, Callable[[], Sheet]]]:
    """Each sheet's name, whether it is hidden, and how to read it."""
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False, rich_text=True)
    for source in book.worksheets:
        yield source.title, source.sheet_state != "visible", _Reader(book, source).read


class _Reader:
    """openpyxl tells of hidden rows and merged cells only in a mode that builds every cell, so this uses its parser."""

    def __init__(self, book: Any, source: Any) -> None:
        self._book = book
        self._source = source
        self._style = cache(self._read_style)

    def read(self) -> Sheet:
        book, sheet, budget = self._book, Sheet(), Budget()
        tables = list(self._tables())
        heading_rows = {range_boundaries(table.ref)[1] for table in tables}  # the table's style shades them
        with self._source._get_source() as xml:
            formats = book._date_formats, book._timedelta_formats
            parser = WorkSheetParser(xml, self._source._shared_strings, True, book.epoch, *formats, rich_text=True)
            for number, cells in parser.parse():
                budget.spend(len(cells) + 1)
                for cell in (cell for cell in cells if cell["value"] is not None):
                    runs = self._runs(cell["value"], cell["style_id"], number in heading_rows)
                    sheet.put(number, cell["column"], runs)
        self._refuse_changing_styles(parser.formatting, sheet)
        sheet.merge(merged.bounds for merged in (parser.merged_cells.mergeCell if parser.merged_cells else ()))
        rows = {int(row) for row, given in parser.row_dimensions.items() if _is_shut(given, "ht", LEAST_HEIGHT_POINTS)}
        for holder in (*tables, None):
            rows -= _filtered(holder.autoFilter if holder else getattr(parser, "auto_filter", None), rows, sheet)
        shut = (given for given in parser.column_dimensions.values() if _is_shut(given, "width", LEAST_WIDTH_LETTERS))
        spans = (range(int(given["min"]), min(int(given["max"]), MAX_COLUMNS) + 1) for given in shut)
        sheet.hide(rows, {column for span in spans for column in span})
        return sheet

    def _tables(self) -> Iterator[Any]:
        archive, links = self._book._archive, get_rels_path(self._source._worksheet_path)
        if links in archive.namelist():
            for link in get_dependents(archive, links).find(Table._rel_type):
                yield Table.from_tree(fromstring(archive.read(link.target)))

    def _runs(self, value: object, style: int, is_shaded: bool) -> Iterator[Cell]:
        number_format, paper, unseen = self._style(style, is_shaded)
        text = unescape(str(value)) if isinstance(value, str | CellRichText) else value
        if not (written := shown(text, number_format)):
            yield Cell(str(text or ""), BLANKED)  # a zero that is shown as nothing is an empty cell
        elif isinstance(value, CellRichText):
            for run in value:
                yield Cell(unescape(str(run)), unseen if isinstance(run, str) else self._unseen(run.font, paper))
        else:
            yield Cell(written, unseen, is_number=isinstance(value, int | float))

    def _read_style(self, style: int, is_shaded: bool) -> tuple[str, Colour | None, str]:
        cell = ReadOnlyCell(self._source, 1, 1, None, style_id=style)
        pattern = getattr(cell.fill, "patternType", "gradient")
        paper = self._colour(cell.fill.fgColor) if pattern == "solid" else None if pattern or is_shaded else WHITE
        return cell.number_format, paper, self._unseen(cell.font, paper)

    def _unseen(self, font: Any, paper: Colour | None) -> str:
        ink = BLACK if font.color is None else self._colour(font.color)
        return STRUCK if font.strike else SAME_COLOUR if blends_in(ink, paper) else ""

    def _colour(self, given: Any) -> Colour | None:
        if given.type == "rgb":
            digits = given.rgb
        elif given.type == "indexed" and given.indexed < len(palette := self._book._colors or COLOR_INDEX):
            digits = palette[given.indexed]
        elif given.type == "theme" and given.theme < len(_THEME_ORDER):
            named = rf':{_THEME_ORDER[given.theme]}>\s*<[^>]*="([0-9A-Fa-f]{{6}})"'.encode()
            digits = found[1].decode() if (found := re.search(named, self._book.loaded_theme or b"")) else ""
        else:
            return None
        if not (colour := from_hex(digits)):
            return None
        hue, light, strength = colorsys.rgb_to_hls(*(part / 255 for part in colour))
        red, green, blue = colorsys.hls_to_rgb(hue, light * (1 - abs(given.tint)) + max(given.tint, 0), strength)
        return 255 * red, 255 * green, 255 * blue

    def _refuse_changing_styles(self, formatting: list[Any], sheet: Sheet) -> None:
        """The file holds a conditional format's formula, and not whether it is true."""
        for ranges in formatting:
            styles = [self._book._differential_styles[rule.dxfId] for rule in ranges.rules if rule.dxfId is not None]
            if any(map(self._hides, styles)):
                for left, top, right, bottom in (area.bounds for area in ranges.sqref.ranges):
                    for number, row in sheet.cells.items():
                        if top <= number <= bottom and (inside := [at for at in row if left <= at <= right]):
                            raise InDoubtError.of_conditional_format(cell_name(number, inside[0]))

    def _hides(self, style: Any) -> bool:
        if style.numFmt and not shown("text", style.numFmt.formatCode):
            return True
        paper = self._colour(style.fill.bgColor) if hasattr(style.fill, "bgColor") else WHITE
        return bool(style.font and (style.font.strike or (style.font.color and self._unseen(style.font, paper))))


def _is_shut(given: dict[str, str], measure: str, least: float) -> bool:
    return given.get("hidden") in {"1", "true"} or float(given.get(measure, least)) < least


def _filtered(auto_filter: Any, hidden: set[int], sheet: Sheet) -> set[int]:
    """Which of the hidden rows a filter hides. The file marks those just as it marks rows that were hidden by hand."""
    if not auto_filter or not auto_filter.ref or not auto_filter.filterColumn:
        return set()
    left, top, _, bottom = range_boundaries(auto_filter.ref)
    filtered = set()
    for number in (number for number in hidden.intersection(sheet.cells) if top < number <= bottom):
        texts = {at - left: cell.text.strip().casefold() for at, cell in sheet.cells[number].items()}
        verdicts = {_passes(column, texts.get(column.colId, "")) for column in auto_filter.filterColumn}
        if False in verdicts:
            filtered.add(number)
        elif None in verdicts:
            raise InDoubtError(f"row {number} may be hidden by the filter or by hand; clear the filter, and save again")
    return filtered


def _passes(column: Any, text: str) -> bool | None:
    """None unless the filter is a list of ticked values, or one value."""
    if column.filters and not column.filters.dateGroupItem:
        ticked = {str(value).strip().casefold() for value in column.filters.filter}
        return text in ticked if text else bool(column.filters.blank)
    if column.customFilters and len(tests := column.customFilters.customFilter) == 1:
        wanted, test = str(tests[0].val).strip().casefold(), tests[0].operator or "equal"
        if test in {"equal", "notEqual"} and not re.search(r"[*?\d]", wanted):
            return bool((text == wanted) == (test == "equal"))
    others = ("filters", "customFilters", "top10", "dynamicFilter", "colorFilter", "iconFilter")
    return None if any(getattr(column, name) for name in others) else True
