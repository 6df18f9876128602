"""Turns a Word file into a web page. Only what is known to be on the page is followed."""

import io
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import Any

import docx
from docx.oxml.ns import qn

from foyer_tools.visible.markup import element, paragraph_tag

_W = qn("w:p").removesuffix("p")
_WRAPPERS = {"sdt", "sdtContent", "customXml", "smartTag", "ins", "moveTo", "fldSimple", "hyperlink", "dir", "bdo"}
_MARKS = {"tab": " ", "ptab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_OFF = {"0", "false", "off"}
_TEXT_BOXES = ".//w:txbxContent[not(ancestor::*[local-name()='Fallback' or *[local-name()='docPr'][@hidden='1']])]"

Properties = dict[str, Any]  # each property's element, by name


def word_html(file: io.BytesIO) -> str:
    document = docx.Document(file)
    page = document.element.find(f"{_W}background")
    body = _Writer(document.styles.element).blocks(document.element.body, {})
    return element("body", body, {"background": _colour(page, "color")})


class _Writer:
    def __init__(self, styles: Any) -> None:
        self._styles = {_value(style, "styleId"): style for style in styles.iterfind(f"{_W}style")}
        defaults = (style for style in self._styles.values() if _value(style, "default") in {"1", "true"})
        self._defaults = {_value(style, "type"): _value(style, "styleId") for style in defaults}
        self._usual = _properties(styles.find(f"{_W}docDefaults/{_W}rPrDefault"), "rPr")
        self._inherited = cache(self._read_inherited)
        self._fields: list[bool] = []  # for each field that is open, whether its code is still being read

    def blocks(self, parent: Any, from_table: Properties) -> str:
        return "".join(
            self._table(child) if _name(child) == "tbl" else self._paragraph(child, from_table)
            for child in _children(parent, "p", "tbl")
        )

    def _lineage(self, style_id: str) -> list[Any]:
        """The style, and then those that it is based on."""
        found: list[Any] = []
        while (style := self._styles.get(style_id)) is not None and style not in found:
            found.append(style)
            style_id = _value(style.find(f"{_W}basedOn"))
        return found

    def _read_inherited(self, style_id: str, group: str) -> Properties:
        return {
            name: found for style in self._lineage(style_id)[::-1] for name, found in _properties(style, group).items()
        }

    def _paragraph(self, paragraph: Any, from_table: Properties) -> str:
        own = _properties(paragraph, "pPr")
        style_id = _value(own.get("pStyle")) or self._defaults.get("paragraph", "")
        given = self._inherited(style_id, "pPr") | own
        names = [_value(style.find(f"{_W}name")) for style in self._lineage(style_id)]
        level = _value(given.get("outlineLvl"))
        outer = self._usual | from_table | self._inherited(style_id, "rPr")
        runs = [self._run(run, outer) for run in _children(paragraph, "r")]
        tag = paragraph_tag(names, int(level) + 1 if level.isdecimal() else 0)
        text = element(tag, "".join(text for text, _ in runs), {"background": _shade(given.get("shd"))})
        return text + "".join(boxes for _, boxes in runs)

    def _run(self, run: Any, outer: Properties) -> tuple[str, str]:
        """Its text, and any text boxes that hang from it."""
        own = _properties(run, "rPr")
        look = _look(outer | self._inherited(_value(own.get("rStyle")), "rPr") | own)
        text = ""
        for part in run:
            if (step := _value(part, "fldCharType")) == "begin":
                self._fields.append(True)
            elif step:
                self._fields[-1:] = [False] * (step == "separate")
            elif not any(self._fields):
                text += escape(part.text or "") if _name(part) == "t" else _MARKS.get(_name(part), "")
        has_drawing = any(_name(part) in {"drawing", "pict", "AlternateContent"} for part in run)
        boxes = [self.blocks(box, {}) for box in run.xpath(_TEXT_BOXES)] if has_drawing else []
        hidden = {"display": look["display"]}
        return text and element("span", text, look), "".join(element("aside", box, hidden) for box in boxes)

    def _table(self, table: Any) -> str:
        own = _properties(table, "tblPr")
        style_id = _value(own.get("tblStyle"))
        parts = (part for style in self._lineage(style_id) for part in style.iterfind(f"{_W}tblStylePr"))
        first_row = next((part for part in parts if _value(part, "type") == "firstRow"), None)
        rows: list[str] = []
        above: dict[int, str] = {}  # by column, for cells that are merged downwards
        for row in _children(table, "tr"):
            if "del" in (given := _properties(row, "trPr")) or _is_on(given, "hidden"):
                continue
            special = None if rows else first_row
            cells, column = "", int(_value(given.get("gridBefore")) or 0)
            cells += "<td></td>" * min(column, 100)
            for cell in _children(row, "tc"):
                shape = self._inherited(style_id, "tcPr") | _properties(special, "tcPr") | _properties(cell, "tcPr")
                span = int(_value(shape.get("gridSpan")) or 1)
                if "vMerge" not in shape or _value(shape["vMerge"]) == "restart":
                    inner = "" if "cellDel" in shape else self.blocks(cell, self._inherited(style_id, "rPr"))
                    above[column] = element("td", inner, {"background": _shade(shape.get("shd"))}, colspan=span)
                cells += above.get(column, "<td></td>")
                column += span
            rows.append(element("thead" if _is_on(given, "tblHeader") else "tbody", element("tr", cells)))
        shade = (self._inherited(style_id, "tblPr") | own).get("shd")
        return element("table", "".join(rows), {"background": _shade(shade)})


def _children(parent: Any, *names: str) -> Iterator[Any]:
    """Looks within links, insertions and filled-in controls, and so never within a deletion or a move's old place."""
    for child in parent:
        if _name(child) in names:
            yield child
        elif _name(child) in _WRAPPERS and not _is_on(_properties(child, "sdtPr"), "showingPlcHdr"):
            yield from _children(child, *names)


def _look(given: Properties) -> dict[str, str | None]:
    highlight = _value(given.get("highlight")).replace("none", "")
    half_points = _value(given.get("sz"))
    return {
        "display": "none" if any(_is_on(given, name) for name in ("vanish", "specVanish")) else None,
        "text-decoration": "line-through" if _is_on(given, "strike") or _is_on(given, "dstrike") else None,
        "font-weight": "bold" if _is_on(given, "b") else None,
        "font-size": f"{int(half_points) / 2}pt" if half_points.isdecimal() else None,
        # Word turns automatic text white on dark shading, but not under a highlight.
        "color": _colour(given.get("color"), "val") or ("black" if highlight else "auto"),
        "background": highlight or _shade(given.get("shd")),
    }


def _shade(shading: Any) -> str | None:
    return _colour(shading, "color" if _value(shading) == "solid" else "fill")


def _colour(node: Any, attribute: str) -> str | None:
    return f"#{digits}" if len(digits := _value(node, attribute)) == 6 else None


def _properties(node: Any, group: str) -> Properties:
    found = None if node is None else node.find(_W + group)
    return {} if found is None else {_name(child): child for child in found}


def _is_on(given: Properties, name: str) -> bool:
    return name in given and _value(given[name]) not in _OFF


def _value(node: Any, attribute: str = "val") -> str:
    return "" if node is None else str(node.get(_W + attribute) or "")


def _name(node: Any) -> str:
    return str(node.tag).rpartition("}")[2]
