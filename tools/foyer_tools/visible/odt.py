"""Turns an OpenDocument text into a web page. Only what is known to be on the page is followed."""

import zipfile
from html import escape
from typing import Any

from lxml import etree

from foyer_tools.visible.markup import element, paragraph_tag

_AS_TAG = {"table": "table", "table-header-rows": "thead", "table-row": "tr", "table-cell": "td", "list-item": "li"}
_AS_TAG |= {"section": "div", "span": "span", "a": "span", "list": "ul", "list-header": "li", "text-box": "aside"}
_PASSED_THROUGH = {"frame", "table-rows", "table-row-group", "numbered-paragraph", "meta", "content-control"}
_PASSED_THROUGH |= {"date", "time", "title", "bookmark-ref", "reference-ref", "user-field-get", "variable-get"}
_MARKS = {"s": " ", "tab": " ", "line-break": "<br>"}
_MAX_REPEATS = 100

Style = dict[str, str]


def odt_html(archive: zipfile.ZipFile) -> str:
    shared, content = (etree.fromstring(archive.read(name)) for name in ("styles.xml", "content.xml"))
    styles = [*shared.iterfind("{*}styles/{*}style"), *content.iterfind("{*}automatic-styles/{*}style")]
    return element("body", _Writer(styles, content).within(content.find("{*}body/{*}text"), {}))


class _Writer:
    def __init__(self, styles: list[Any], content: Any) -> None:
        self._styles = {_attributes(style).get("name"): style for style in styles}
        regions = content.iterfind("{*}body/{*}text/{*}tracked-changes/{*}changed-region[{*}deletion]")
        self._deletions = {_attributes(region).get("id") for region in regions}
        self._open_deletions: set[str | None] = set()  # LibreOffice may leave deleted text in place, between two marks

    def within(self, parent: Any, look: Style) -> str:
        parts = [self._text(parent.text, look)]
        for child in parent:
            parts += [self._element(child, look), self._text(child.tail, look)]
        return "".join(parts)

    def _text(self, text: str | None, look: Style) -> str:
        if not text or self._open_deletions:
            return ""
        return element("span", escape(text), _css(look)) if text.strip() else " "

    def _element(self, node: Any, outer: Style) -> str:
        name, given = _local(node.tag), _attributes(node)
        if name in {"change-start", "change-end"} and given.get("change-id") in self._deletions:
            self._open_deletions ^= {given.get("change-id")}
        if name in _PASSED_THROUGH:
            return self.within(node, outer)
        if name not in _AS_TAG and name not in {"p", "h"}:
            return _MARKS.get(name, "")
        names, own = self._style(given.get("style-name"))
        inner = self.within(node, outer | own)
        if _is_hidden(given) or any(map(_is_hidden_mark, node)) or (name == "table" and own.get("display") == "false"):
            return ""
        level = given.get("outline-level", "1") if name == "h" else "0"
        tag = _AS_TAG.get(name) or paragraph_tag(names, int(level))
        spans = {"colspan": given.get("number-columns-spanned"), "rowspan": given.get("number-rows-spanned")}
        shade = {"background": own.get("background-color")}
        return element(tag, inner, shade, **spans) * min(int(given.get("number-columns-repeated", 1)), _MAX_REPEATS)

    def _style(self, name: str | None) -> tuple[list[str], Style]:
        """The names of a style and of those that it is based on, and all their properties."""
        lineage: list[Any] = []
        while name and (style := self._styles.get(name)) is not None and style not in lineage:
            lineage.append(style)
            name = _attributes(style).get("parent-style-name")
        named = (_attributes(style) for style in lineage if _local(style.getparent().tag) == "styles")
        properties = {
            key: value for style in lineage[::-1] for part in style for key, value in _attributes(part).items()
        }
        return [given.get("display-name") or given["name"] for given in named], properties


def _css(look: Style) -> dict[str, str | None]:
    is_automatic = look.get("use-window-font-color") == "true"
    return {
        "display": "none" if _is_hidden(look) else None,
        "text-decoration": "line-through" if look.get("text-line-through-style", "none") != "none" else None,
        "font-weight": look.get("font-weight"),
        "font-size": look.get("font-size"),
        "color": "auto" if is_automatic else look.get("color", "auto"),
    }


def _is_hidden(given: Style) -> bool:
    """What is hidden on a condition may be hidden now."""
    return given.get("display") in {"none", "condition"}


def _is_hidden_mark(node: Any) -> bool:
    return _local(node.tag) == "hidden-paragraph" or (_local(node.tag) == "span" and any(map(_is_hidden_mark, node)))


def _attributes(node: Any) -> Style:
    return {_local(name): value for name, value in node.attrib.items()}


def _local(name: object) -> str:
    return str(name).rpartition("}")[2]
