"""Reads the prose of a web page, leaving out its menus, scripts and footnotes."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from foyer.search.passages import MINOR_HEADING, Block, is_title
from foyer.search.tables import LONGEST_CELL_CHARACTERS, looks_like_headings, row_blocks

_UNREAD = (
    "script, style, noscript, template, nav, svg, math, iframe, object, select, button:not([role=heading]), [hidden], "
    "[aria-hidden=true], [role=navigation], [role=note], [style*='display:none'], [style*='display: none'], "
    "del, s, strike, .reference, .references, .mw-ref, .mw-editsection, .hatnote, .navbox, .infobox, .sidebar, "
    ".thumb, .IPA"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | dict.fromkeys(("dt", "summary", "caption"), MINOR_HEADING)
_BLOCKS = {"p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "pre", "address", "hr"}
_BLOCKS |= {"figure", "figcaption", "details", "form", "ul", "ol", "li", "dl", "dd", "table", "tr", "td", "th"}
SHORT_ITEM_WORDS = 8  # such items make sense only with the line that introduces them
MAX_COLUMNS = 100


def read_html(markup: str | bytes) -> tuple[str, list[Block]]:
    """The page's title, if it has one, and its blocks."""
    page = LexborHTMLParser(markup)
    title = page.css_first("head > title")
    for node in reversed(page.css(_UNREAD)):
        node.decompose()
    for node in page.css("br"):
        node.replace_with("\u2028")
    for node in page.css("td p + p, th p + p, li p + p, td li + li, td div + div"):
        node.insert_before("\u2028")
    body = page.css_first("main") or page.body
    blocks: list[Block] = []
    for block in _blocks(body) if body else ():
        if not block.text:
            continue
        introduced = blocks and not blocks[-1].level and not block.level and blocks[-1].text.endswith(":")
        introduced = introduced and not block.text.endswith(":") and not block.cells
        blocks.append(Block(f"{blocks.pop().text} {block.text}") if introduced else block)
    return _line(title.text()) if title else "", blocks


def _blocks(root: LexborNode) -> Iterator[Block]:
    pending: list[LexborNode | None] = [root]  # None marks the end of a block; a loop, as pages may nest deeply
    inline: list[str] = []
    while pending:
        node = pending.pop()
        level = _level(node) if node else 0
        if node is None or node.tag in _BLOCKS or level:
            yield Block(_line("".join(inline)))
            inline = []
        if node is None:
            continue
        if node.tag == "-text":
            inline.append(node.text_content or "")
        elif level:
            yield Block(_text(node), level)
        elif whole := _bold_title(node) or _short_list(node) or _table(node):
            yield from whole
        else:
            pending += [None] * (node.tag in _BLOCKS)
            pending += reversed(list(node.iter(include_text=True)))
    yield Block(_line("".join(inline)))


def _level(node: LexborNode) -> int:
    is_called_one = node.is_element_node and node.attributes.get("role") == "heading"
    return _HEADINGS.get(node.tag or "", MINOR_HEADING * is_called_one)


def _line(text: str) -> str:
    """A forced line break becomes a comma, unless punctuation is there already."""
    lines = [" ".join(line.split()) for line in text.split("\u2028") if line.strip()]
    return " ".join([line if line[-1] in ".,;:?!" else f"{line}," for line in lines[:-1]] + lines[-1:])


def _text(node: LexborNode) -> str:
    return _line(node.text())


def _is_all_bold(node: LexborNode) -> bool:
    return not "".join(node.text().split()) or "".join(_text(node).split()) == "".join(_bold_start(node).split())


def _bold_start(node: LexborNode) -> str:
    """The words that a node opens with in bold."""
    words = []
    pending = [node]
    while pending:
        child = pending.pop()
        if child.tag in {"b", "strong"} and "font-weight:normal" not in (child.attributes.get("style") or ""):
            words.append(child.text())
        elif child.is_text_node and (child.text_content or "").strip():
            break
        else:
            words.append(child.text_content or "")
            pending += reversed(list(child.iter(include_text=True)))
    return _line("".join(words))


def _bold_title(node: LexborNode) -> list[Block]:
    """Word processors export a heading as a bold paragraph, or as the bold first line of one."""
    if node.tag != "p" or not (title := _bold_start(node)) or not is_title(title):
        return []
    first, _, rest = node.text().strip().partition("\u2028")
    if _text(node) == title:
        return [Block(title, MINOR_HEADING)]
    if title.endswith("?"):
        return [Block(title, MINOR_HEADING), Block(_text(node).removeprefix(title).strip())]
    return [Block(title, MINOR_HEADING), Block(_line(rest))] if _line(first) == title else []


def _short_list(node: LexborNode) -> list[Block]:
    if node.tag not in {"ul", "ol"}:
        return []
    items = []
    for item in node.iter():
        if item.css_first("ul, ol") or len(item.text().split()) > SHORT_ITEM_WORDS:
            return []
        items.append(_text(item).rstrip(".,;"))
    return [Block("; ".join(filter(None, items)) + ".")] if any(items) else []


def _table(node: LexborNode) -> list[Block]:
    if node.tag != "table" or node.css_first("td table, td h1, td h2, td h3"):
        return []
    rows = [(row, cells) for row in node.css("tr") if (cells := [c for c in row.iter() if c.tag in {"td", "th"}])]
    grid = _grid(rows)
    if any(len(cell) > LONGEST_CELL_CHARACTERS for row in grid for cell in row):
        return []
    is_heading = [
        (row.parent and row.parent.tag == "thead") or all(cell.tag == "th" or _is_all_bold(cell) for cell in cells)
        for row, cells in rows
    ]
    count = is_heading.index(False) if False in is_heading else 0
    titles = [row[0] for row in grid[:count] if len(row) > 1 and len(set(row)) == 1]
    headings = [row for row in grid[:count] if len(row) == 1 or len(set(row)) > 1]
    if not headings and looks_like_headings(grid[count:]):
        headings, count = [grid[count]], count + 1
    titles += [_text(caption) for caption in node.css("caption")]
    return [*(Block(title, MINOR_HEADING) for title in titles), *row_blocks(headings, grid[count:])]


def _grid(rows: list[tuple[LexborNode, list[LexborNode]]]) -> list[list[str]]:
    """Each row's text by column, with a merged cell's in every place that it covers."""
    grid = []
    hanging: dict[int, tuple[str, int]] = {}  # by column: a text, and the first row that it does not reach
    section = None
    for number, (row, cells) in enumerate(rows):
        if row.parent and row.parent.mem_id != section:
            section, hanging = row.parent.mem_id, {}
        texts = {column: text for column, (text, end) in hanging.items() if end > number}
        column = 0
        for cell in cells:
            while column in texts:
                column += 1
            text, end = _text(cell), number + (_span(cell, "rowspan") or len(rows))
            for _ in range(min(_span(cell, "colspan") or 1, MAX_COLUMNS - column)):
                texts[column], hanging[column] = text, (text, end)
                column += 1
        grid.append([texts.get(column, "") for column in range(max(texts, default=-1) + 1)])
    return grid


def _span(cell: LexborNode, name: str) -> int:
    digits = re.match(r"\s*(\d{1,6})", cell.attributes.get(name) or "")
    return int(digits[1]) if digits else 1
