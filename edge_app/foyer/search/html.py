"""Reads the prose of a web page, leaving out its menus, scripts and footnotes."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from foyer.search.passages import Block

_UNREAD = (
    "script, style, noscript, template, nav, svg, math, iframe, object, select, button, [hidden], [aria-hidden=true], "
    "[role=navigation], [role=note], [style*='display:none'], [style*='display: none'], del, s, "
    ".reference, .references, .mw-ref, .mw-editsection, .hatnote, .navbox, .infobox, .sidebar, .thumb, .IPA"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"dt": 7, "summary": 7, "caption": 7}
_BLOCKS = {"p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "pre", "address", "hr"}
_BLOCKS |= {"figure", "figcaption", "details", "form", "ul", "ol", "li", "dl", "dd", "table", "tr", "td", "th"}
SHORT_ITEM_WORDS = 8  # such items make sense only with the line that introduces them
LONGEST_CELL_CHARACTERS = 400  # a table with more in one cell is a page's layout, not its data


def read_html(markup: str | bytes) -> tuple[str, list[Block]]:
    """The page's title, if it has one, and its blocks."""
    page = LexborHTMLParser(markup)
    title = page.css_first("head > title")
    for node in reversed(page.css(_UNREAD)):
        node.decompose()
    for node in page.css("br"):
        node.replace_with("\u2028")
    body = page.css_first("main") or page.body
    blocks: list[Block] = []
    for block in _blocks(body) if body else ():
        if not block.text:
            continue
        introduced = blocks and not blocks[-1].level and not block.level and blocks[-1].text.endswith(":")
        introduced = introduced and not block.text.endswith(":")
        blocks.append(Block(f"{blocks.pop().text} {block.text}") if introduced else block)
    return _line(title.text()) if title else "", blocks


def _blocks(root: LexborNode) -> Iterator[Block]:
    pending: list[LexborNode | None] = [root]  # None marks the end of a block; a loop, as pages may nest deeply
    inline: list[str] = []
    while pending:
        node = pending.pop()
        if node is None or node.tag in _BLOCKS or node.tag in _HEADINGS:
            yield Block(_line("".join(inline)))
            inline = []
        if node is None:
            continue
        if node.tag == "-text":
            inline.append(node.text_content or "")
        elif node.tag in _HEADINGS or _is_bold_line(node):
            yield Block(_line(node.text()), _HEADINGS.get(node.tag or "", 7))
        elif whole := _short_list(node) or _table(node):
            yield from whole
        else:
            pending += [None] * (node.tag in _BLOCKS)
            pending += reversed(list(node.iter(include_text=True)))
    yield Block(_line("".join(inline)))


def _line(text: str) -> str:
    """A forced line break becomes a comma, unless punctuation is there already."""
    lines = [" ".join(line.split()) for line in text.split("\u2028") if line.strip()]
    return " ".join([line if line[-1] in ".,;:?!" else f"{line}," for line in lines[:-1]] + lines[-1:])


def _is_bold_line(node: LexborNode) -> bool:
    """Word processors export headings so."""
    child = node.first_child
    is_bold = node.tag == "p" and child is not None and child.next is None and child.tag in {"b", "strong"}
    return is_bold and not node.text().rstrip().endswith((".", "!")) and not any(map(str.isdigit, node.text()))


def _short_list(node: LexborNode) -> list[Block]:
    if node.tag not in {"ul", "ol"}:
        return []
    items = []
    for item in node.iter():
        if item.css_first("ul, ol") or len(item.text().split()) > SHORT_ITEM_WORDS:
            return []
        items.append(_line(item.text()).rstrip(".,;"))
    return [Block("; ".join(filter(None, items)) + ".")] if any(items) else []


def _table(node: LexborNode) -> list[Block]:
    """A block for each row, with the columns' names in it: "Main Hall. Seats: 150." """
    if node.tag != "table" or node.css_first("td table, td h1, td h2, td h3"):
        return []
    rows = [[_line(cell.text()) for cell in row.iter() if cell.tag in {"td", "th"}] for row in node.css("tr")]
    if any(len(cell) > LONGEST_CELL_CHARACTERS for row in rows for cell in row):
        return []
    first, caption = node.css_first("tr"), node.css_first("caption")
    names = rows.pop(0) if first and len(rows) > 1 and not first.css_first("td") else []
    blocks = [Block(_line(caption.text()), _HEADINGS["caption"])] if caption else []
    for row in filter(any, rows):
        labels = names[1:] if len(names) == len(row) else [""] * len(row)
        cells = [f"{name}: {cell}" if name else cell for name, cell in zip(labels, row[1:], strict=False) if cell]
        blocks.append(Block(", ".join(filter(None, [row[0], *cells])).rstrip(".") + "."))
    return blocks
