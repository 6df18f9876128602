"""Prepares what a page shows, so that its blocks tell where each question and each answer starts and ends."""

import re
from collections import Counter
from dataclasses import replace
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from foyer.search.html import read_html
from foyer.search.passages import Block, is_title
from foyer.search.tables import LONGEST_CELL_CHARACTERS
from foyer_tools.importing.columns import faq_columns
from foyer_tools.importing.phrases import QUESTION_LABEL, bare_question, is_question
from foyer_tools.importing.prose import ITEM_ENDS, ITEM_STARTS
from foyer_tools.visible.pdf import LARGER
from foyer_tools.visible.styles import pixels

_HEADINGS = "h1, h2, h3, h4, h5, h6, dt, summary, [role=heading]"
_CALLED_QUESTIONS = (
    "[itemtype$='/Question'] [itemprop=name], [class*=question i], [class*=faq i][class*=title i], "
    "[class*=accordion i][class*=title i], [class*=toggle i][class*=title i]"
)
_NEW_LINE = "\ue002"  # stands for the start of a paragraph, until the page is parsed again
_CELL = "\ue003"  # and its number stands for a cell, whose lines would otherwise be run together
_MAX_DEPTH = 8  # from a question to the box that holds it and its answer


def page_blocks(page: LexborHTMLParser) -> list[Block]:
    """It changes the page."""
    _put_tabs_over_panels(page)
    _find_headings(page)
    cells = _set_cells_aside(page)
    _mark_items(page)
    _part_lines(page)
    markup = re.sub(r"<(/?)[uo]l\b", r"<\1div", page.html or "")  # so that each item is a block
    blocks = read_html(markup.replace(_NEW_LINE, "<p>"))[1]

    def restored(text: str) -> str:
        return re.sub(rf"{_CELL}(\d+){_CELL}", lambda found: cells.get(found[1], ""), text)

    return [
        replace(
            block,
            text=restored(block.text),
            cells=tuple(map(restored, block.cells)),
            columns=tuple(map(restored, block.columns)),
        )
        for block in blocks
    ]


def _text(node: LexborNode) -> str:
    return " ".join(node.text().split())


def _asks(node: LexborNode) -> bool:
    return is_question(bare_question(_text(node)))


def _put_tabs_over_panels(page: LexborHTMLParser) -> None:
    panels = {panel.id: panel for panel in page.css("[role=tabpanel][id]")}
    for tab in page.css("[role=tablist] [aria-controls]")[::-1]:
        if (panel := panels.get(tab.attributes["aria-controls"])) and not tab.css_first("[role=tabpanel]"):
            panel.insert_before(_heading(page, "h2", _text(tab)))
            tab.remove(recursive=False)


def _heading(page: LexborHTMLParser, tag: str, text: str) -> LexborNode:
    heading = page.create_node(tag)
    heading.insert_child(text)
    return heading


def _find_headings(page: LexborHTMLParser) -> None:
    """Pages set a question off by a class or a button, and word processors set a title off by its size."""
    for node in page.css(f"{_CALLED_QUESTIONS}, button"):
        is_whole = not node.css_first("p + p, div + div, * + p, * + div, h2 + *, h3 + *, h4 + *")
        if is_whole and node.tag not in {"td", "th", "tr"} and _text(node) and (_asks(node) or _is_named_title(node)):
            node.attrs["role"] = "heading"
    sized = [(line, _size(line)) for line in page.css("body > p")]
    sizes: Counter[float] = Counter()
    for line, size in sized:
        sizes[size] += len(line.text())
    usual = max(sizes, key=sizes.__getitem__, default=0)
    for line, size in sized:
        if size > LARGER * usual > 0 and is_title(_text(line)):
            line.attrs["role"] = "heading"


def _is_named_title(node: LexborNode) -> bool:
    return node.tag != "button" and "answer" not in (node.attributes.get("class") or "") and is_title(_text(node))


def _size(line: LexborNode) -> float:
    styles = (span.attributes.get("style") or "" for span in line.css("span") if span.text().strip())
    written = (re.search(r"font-size:([^;]*)", style) for style in styles)
    return min(((size and pixels(size[1])) or 0 for size in written), default=0)


def _set_cells_aside(page: LexborHTMLParser) -> dict[str, str]:
    """The reader takes a table with a long cell for a page's layout, and drops a row with only its first cell."""
    aside: dict[str, str] = {}
    for table in page.css("table")[::-1]:
        if table.css_first("td table"):
            continue
        rows = [[cell for cell in row.iter() if cell.tag in {"td", "th"}] for row in table.css("tr")]
        grid = [[_text(cell) for cell in row] for row in rows]
        is_faq = faq_columns(grid) is not None
        is_layout = any(sum(map(_asks, cell.css("p, h2, h3, h4, dt"))) > 1 for row in rows for cell in row)
        if not is_faq and (is_layout or max(map(len, rows), default=0) == 1):
            for part in [table, *table.css("thead, tbody, tr, td, th")][::-1]:
                part.insert_before(_NEW_LINE)
                part.unwrap()
            continue
        for row, texts in zip(rows, grid, strict=True):
            for cell, text in zip(row, texts, strict=True):
                has_lines = cell.css_first("br, li, p + p, h1, h2, h3")
                if is_faq and (has_lines or len(text) > LONGEST_CELL_CHARACTERS / 2):
                    lines = page_blocks(LexborHTMLParser(cell.inner_html or ""))
                    aside[key := str(len(aside))] = "\n".join(
                        line.text.strip(ITEM_STARTS + ITEM_ENDS) for line in lines
                    )
                    cell.inner_html = escape(f"{_CELL}{key}{_CELL}")
            if texts and not any(texts[1:]) and not table.css_first("[rowspan]"):
                for cell in row[1:]:
                    cell.decompose()
    return aside


def _mark_items(page: LexborHTMLParser) -> None:
    """An answer ends where the box round it does, and never runs on past a question that was struck out."""
    nested = {node.mem_id for node in page.css(f":is(table, {_HEADINGS}) :is({_HEADINGS})")}
    headings = [node for node in page.css(f":is({_HEADINGS})") if node.mem_id not in nested]
    questions = [node for node in headings if _text(node) and (_asks(node) or node.tag == "summary")]
    held = Counter(box.mem_id for question in questions for box in _boxes(question))
    starts, ends = [], {node.mem_id: node for node in headings if not _text(node) and not node.css_first("img")}
    for question in questions:
        boxes = _boxes(question)
        own = [question, *(box for box in boxes if held[box.mem_id] == 1)][-1]
        if _text(own) != _text(question):
            starts.append(own)
            ends[own.mem_id] = own
        elif shared := next((box for box in boxes if held[box.mem_id] > 1), None):
            ends[shared.mem_id] = shared
    bold = [_boxes(node) for node in page.css("b, strong") if _asks(node)]
    held = Counter(box.mem_id for boxes in bold for box in boxes)
    for boxes in bold:
        if shared := next((box for box in boxes if held[box.mem_id] > 1 and box.tag in {"div", "section"}), None):
            ends[shared.mem_id] = shared
    for box in starts:
        box.insert_before(_heading(page, "h6", ITEM_STARTS))
    for box in ends.values():
        box.insert_after(_heading(page, "h6", ITEM_ENDS))


def _boxes(node: LexborNode) -> list[LexborNode]:
    """It, and then what holds it."""
    boxes = [node]
    while len(boxes) < _MAX_DEPTH and (parent := boxes[-1].parent) and parent.tag not in {"body", "html", "main"}:
        boxes.append(parent)
    return boxes


def _part_lines(page: LexborHTMLParser) -> None:
    """Makes a paragraph of each line, and of each question in bold."""
    kept_whole = {
        node.mem_id for node in page.css(f":is({_HEADINGS}, td + td, th, td:not(:only-child)) :is(br, b, strong)")
    }
    for bold in page.css("b, strong"):
        if bold.mem_id in kept_whole or not bold.parent or (bold.prev and bold.prev.tag != "br" and _text(bold.prev)):
            continue
        if bold.parent.tag in {"div", "li", "body", "td"}:
            bold.insert_before(_NEW_LINE)
        after = bold.next.text() if bold.next and bold.next.is_text_node else ""
        if after.strip()[:1].isupper() and _asks(bold) and not QUESTION_LABEL.match(_text(bold)):
            bold.insert_after(_NEW_LINE)
    for line_break in page.css("br"):
        if line_break.mem_id not in kept_whole:
            line_break.replace_with(_NEW_LINE)
