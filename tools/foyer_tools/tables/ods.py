"""Reads the sheets of an ods workbook."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import Any

from lxml import etree
from odfdo.datatype import Duration

from foyer_tools.tables.colours import WHITE, blends_in, from_hex
from foyer_tools.tables.sheet import (
    BLANKED,
    MAX_COLUMNS,
    SAME_COLOUR,
    STRUCK,
    Budget,
    Cell,
    InDoubtError,
    Sheet,
    Span,
    cell_name,
)
from foyer_tools.tables.shown import shown

_SLIVER = re.compile(r"0(?:\.0[0-2]\d*)?in|0(?:\.0[0-6]\d*)?cm|0(?:\.[0-6]\d*)?mm")
_ONLY_A_TIME = re.compile(r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?", re.IGNORECASE)

Style = dict[str, str]


def ods_sheets(file: io.BytesIO) -> Iterator[tuple[str, bool, Callable[[], Sheet]]]:
    """Each sheet's name, whether it is hidden, and how to read it."""
    with zipfile.ZipFile(file) as archive:
        parts = [
            etree.fromstring(archive.read(name)) for name in ("styles.xml", "content.xml") if name in archive.namelist()
        ]
    styles = _Styles(parts)
    for table in parts[-1].iterfind("{*}body/{*}spreadsheet/{*}table"):
        given = _attributes(table)
        hidden = styles.named(given.get("style-name")).get("display") == "false"
        yield given.get("name", ""), hidden, partial(_read, table, styles)


class _Styles:
    def __init__(self, parts: list[Any]) -> None:
        self._own: dict[str | None, Style] = {}
        self._conditional: dict[str | None, list[str]] = {}
        for style in (style for part in parts for style in part.iterfind("*/{*}style")):
            given = _attributes(style)
            settings = (child for child in style if _tag(child).endswith("-properties"))
            self._own[given.get("name")] = given | {k: v for child in settings for k, v in _attributes(child).items()}
            own = self._own[given.get("name")]
            if line := {own.get("text-line-through-style"), own.get("text-line-through-type")} - {None}:
                own["struck"] = "false" if "none" in line else "true"  # LibreOffice may write either, or both
            changes = (_attributes(change).get("apply-style-name", "") for change in style.iterfind("{*}map"))
            self._conditional[given.get("name")] = list(changes)

    def named(self, name: str | None) -> Style:
        """With what it inherits."""
        style: Style = {}
        met = set()
        while name in self._own and name not in met:
            met.add(name)
            style, name = self._own[name] | style, self._own[name].get("parent-style-name")
        return style

    def may_hide(self, name: str) -> bool:
        return any(_unseen(self.named(name) | self._own.get(other, {})) for other in self._conditional.get(name, ()))


def _read(table: Any, styles: _Styles) -> Sheet:
    """Walks the rows as stored, since a sheet may end with one empty row repeated a million times."""
    sheet, budget, top = Sheet(), Budget(), 1
    columns = [column for column in table.iter("{*}table-column") for _ in range(min(_count(column), MAX_COLUMNS))]
    merged: list[Span] = []
    hidden_rows: set[int] = set()
    for row in table.iter("{*}table-row"):
        height, left = _count(row, "rows-repeated"), 1
        for cell in row:
            width, given = _count(cell), _attributes(cell)
            if _tag(cell) == "table-cell" and (len(cell) or "value-type" in given):
                budget.spend(height * (left + width))
                for column in range(left, left + width):
                    name = given.get("style-name") or _default_style(row, *columns[column - 1 : column])
                    if styles.may_hide(name):
                        raise InDoubtError.of_conditional_format(cell_name(top, column))
                    runs = _cell_runs(cell, styles.named(name), styles)
                    for number in range(top, top + height):
                        sheet.put(number, column, runs)
                if (depth := _count(cell, "rows-spanned")) > 1:
                    merged.append((left, top, left, top + depth - 1))
            left += width
        if top in sheet.cells and _is_shut(row, styles):
            hidden_rows.update(range(top, top + height))
        top += height
    sheet.merge(merged)
    sheet.hide(hidden_rows, {at for at, column in enumerate(columns[:MAX_COLUMNS], 1) if _is_shut(column, styles)})
    return sheet


def _default_style(*lines: Any) -> str:
    return next(filter(None, (_attributes(line).get("default-cell-style-name") for line in lines)), "Default")


def _is_shut(line: Any, styles: _Styles) -> bool:
    """A row that a filter hides has the visibility `filter`."""
    given = _attributes(line)
    style = styles.named(given.get("style-name"))
    is_sliver = _SLIVER.fullmatch(style.get("row-height") or style.get("column-width", ""))
    is_folded = any(_attributes(group).get("display") == "false" for group in line.iterancestors())
    return given.get("visibility") != "filter" and bool(given.get("visibility") == "collapse" or is_sliver or is_folded)


def _cell_runs(cell: Any, style: Style, styles: _Styles) -> list[Cell]:
    """A date's display may hide which number is the month, so its value is read instead."""
    given, lines = _attributes(cell), cell.findall("{*}p")
    runs = [run for line in lines for run in (Cell("\n"), *_runs(line, style, styles))][1:]
    text = "".join(run.text for run in runs)
    if "date-value" in given and (not lines or (re.search(r"\d", text) and not _ONLY_A_TIME.fullmatch(text))):
        moment = datetime.fromisoformat(given["date-value"]).replace(tzinfo=None)
        return [Cell(shown(moment, "yyyy hh" if ":" in text else "yyyy"), _unseen(style))]
    if "boolean-value" in given:
        return [Cell(shown(given["boolean-value"] == "true", ""), _unseen(style))]
    if text:
        return runs
    if "time-value" in given:
        value = shown(Duration.decode(given["time-value"]), "hh")
    else:
        value = given.get("value") or given.get("string-value", "")
    return [Cell("" if value == "0" else value, BLANKED) if lines else Cell(value, _unseen(style))]


def _runs(element: Any, style: Style, styles: _Styles) -> Iterator[Cell]:
    yield Cell(element.text or "", _unseen(style))
    for child in element:
        match _tag(child):
            case "s" | "tab":
                yield Cell(" ")
            case "line-break":
                yield Cell("\n")
            case "annotation" | "":
                pass
            case _:
                yield from _runs(child, style | styles.named(_attributes(child).get("style-name")), styles)
        yield Cell(child.tail or "", _unseen(style))


def _unseen(style: Style) -> str:
    if style.get("struck") == "true":
        return STRUCK
    if style.get("cell-protect") == "hidden-and-protected" or style.get("display") == "none":
        return BLANKED
    ink = None if style.get("use-window-font-color") == "true" else from_hex(style.get("color", ""))
    return SAME_COLOUR if blends_in(ink, from_hex(style.get("background-color", "")) or WHITE) else ""


def _count(element: Any, what: str = "columns-repeated") -> int:
    return max(1, int(_attributes(element).get(f"number-{what}") or 1))


def _tag(element: Any) -> str:
    """Without its namespace. An XML comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}
