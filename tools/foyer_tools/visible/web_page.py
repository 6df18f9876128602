"""Takes out of a web page whatever a browser would not show, or would show struck out."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from foyer.search.passages import BLACKED_OUT
from foyer_tools.tables.colours import blends_in
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import read_text
from foyer_tools.visible.styles import SMALLEST_TEXT_PIXELS, Cascade, Look, Style, is_for_screen, without_comments
from foyer_tools.visible.unreadable import UnreadableError

MAX_NESTING = 2000  # of a page's tags; the parser's time grows with its square

_NEVER_SHOWN = (
    "script, template, noscript, noembed, noframes, iframe, object, video, audio, canvas, datalist, select, textarea, "
    "svg, [hidden], [popover], dialog:not([open]), comment, .msocomtxt, .msocomanchor"
)
_STRUCK = {"del", "s", "strike"}
_OPENERS = "[aria-controls], [data-toggle=collapse], [data-bs-toggle=collapse]"
_FRONT_MATTER = re.compile(r"\A---\n(?:\w[\w -]*:.*\n|[ #-] .*\n|\n)+---\n|\A\+\+\+\n(?:.*\n)+?\+\+\+\n")
_EDITORS_MARKS = re.compile(r"\{--[^{]*?--\}|\{>>[^{]*?<<\}|%%[^%]+%%")  # CriticMarkup's and Obsidian's


def from_markdown(text: str) -> str:
    text = _EDITORS_MARKS.sub("", _FRONT_MATTER.sub("", text.lstrip("\n")))
    return str(MarkdownIt().enable(["table", "strikethrough"]).render(text))


def visible_html(markup: str, path: Path, problems: Problems, *, unfold: bool = False) -> str:
    """`path` is where the page is saved, with any style sheets that it links to."""
    _refuse_deep_nesting(markup)
    page = LexborHTMLParser(markup)
    opened = _unfold(page) if unfold else set()
    try:
        cascade = Cascade(_style_sheets(page, path), lambda selector: _matches(page, selector))
        for sheet in page.css("style"):
            rules = without_comments(sheet.text())
            for child in list(sheet.iter(include_text=True)):
                child.replace_with(rules)
        camouflaged = _prune(page, cascade, opened)
    except RecursionError as error:
        raise UnreadableError("has styles that are nested too deeply; save it as text or PDF") from error
    if camouflaged:  # perhaps only because a style sheet or a picture was not saved with the page
        problems.warn(Place(str(path)), "has words in the colour of their background, which are left out")
    if folded := page.css("details:not([open])"):
        problems.warn(Place(str(path)), "has folded sections, which are left out; to use one, write <details open>")
    for section in reversed(folded):
        section.decompose()
    return page.html or ""


def _refuse_deep_nesting(markup: str) -> None:
    depth = 0
    for tag in re.finditer(r"(?i)<(/?)(?:div|ul|ol|dl|table|section|blockquote|details|span)\b", markup):
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > MAX_NESTING:
            raise UnreadableError(f"nests its tags more than {MAX_NESTING:,} deep; save it as text or PDF")


def _unfold(page: LexborHTMLParser) -> set[int]:
    """Returns the parts that a button opens, and makes each such button a heading."""
    for section in page.css("details"):
        section.attrs["open"] = ""
    names = set()
    for opener in page.css(_OPENERS):
        given = opener.attributes
        target = given.get("aria-controls") or given.get("data-bs-target") or given.get("data-target")
        names.update((target or given.get("href") or "").lstrip("#").split())
        opener.attrs["role"] = "heading"
    parts = [part for part in page.css("[id]") if part.id in names]
    for part in parts:
        for name in {"hidden", "aria-hidden", "style"} & set(part.attributes):
            if "line-through" not in (part.attributes[name] or ""):
                del part.attrs[name]
    return {part.mem_id for part in parts}


def _style_sheets(page: LexborHTMLParser, path: Path) -> Iterator[str]:
    for node in page.css("style, link[rel~=stylesheet i][href]"):
        if not is_for_screen(node.attributes.get("media") or ""):
            continue
        if node.tag == "style":
            yield node.text()
        elif (name := unquote(re.split("[?#]", node.attributes["href"] or "")[0])).lower().endswith(".css"):
            is_beside = name.isprintable() and not re.match(r"[/\\]|\w+:", name)
            yield (is_beside and read_text(path.parent / name, Problems())) or ""


def _matches(page: LexborHTMLParser, selector: str) -> list[int]:
    try:
        return [node.mem_id for node in page.css(selector)]
    except SelectolaxError:  # a browser also skips a rule that it cannot read
        return []


def _prune(page: LexborHTMLParser, cascade: Cascade, opened: set[int]) -> bool:
    """Returns whether any words were lost for their colour."""
    camouflaged = False
    never_shown = {node.mem_id for node in page.css(_NEVER_SHOWN)}
    unseen: list[tuple[LexborNode, str]] = []  # each with what takes its place
    bold: list[LexborNode] = []
    pending = [(page.root, Look(), False)] if page.root else []
    while pending:
        node, outer, blacked_out = pending.pop()
        if node.is_text_node:
            if (node.text_content or "").strip() and _hides_text(outer):
                camouflaged |= blends_in(outer.ink, outer.paper)
                unseen.append((node, BLACKED_OUT if blacked_out else " " * (node.text_content or "")[-1].isspace()))
            elif outer.bold:
                bold.append(node)
        elif not node.is_element_node or node.mem_id in never_shown:
            unseen.append((node, ""))
        elif node.tag not in {"style", "title"}:
            given = node.attributes
            style = _old_style(node) | cascade.style(node.mem_id, given.get("style") or "")
            if node.mem_id in opened:  # its style shuts it, and may also strike it out
                style = {"text-decoration": style.get("text-decoration", "")}
            look = outer.within(style)
            if look is None and node.tag in {"html", "body"}:  # until a script has run
                look = outer
            if look is None or (node.tag == "img" and (look.invisible or look.struck)):
                unseen.append((node, ""))
                continue
            is_marker = node.tag in {"span", "font", "mark"} and look.paper != outer.paper
            blacked_out = (blacked_out or is_marker) and blends_in(look.ink, look.paper)
            pending += [(child, look, blacked_out) for child in node.iter(include_text=True)]
    for node, instead in unseen:
        node.replace_with(instead)
    for node in bold:  # so that a line made bold by a style is read as one in <b> is
        strong = page.create_node("b")
        strong.insert_child(node.text_content or "")
        node.replace_with(strong)
    return camouflaged


def _hides_text(look: Look) -> bool:
    return look.invisible or look.struck or look.text_pixels < SMALLEST_TEXT_PIXELS or blends_in(look.ink, look.paper)


def _old_style(node: LexborNode) -> Style:
    """What tags and attributes said before there was CSS. Word processors still write them."""
    given = node.attributes
    style = {
        "color": given.get("color") or given.get("text"),
        "background": given.get("bgcolor"),
        "background-image": given.get("background") and "url()",
        "text-decoration": "line-through" if node.tag in _STRUCK else None,
    }
    return {name: value.lower() for name, value in style.items() if value}
