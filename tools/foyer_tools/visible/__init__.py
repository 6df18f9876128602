"""Reads a document as a person sees it: its headings, paragraphs and tables, and nothing that its author hid."""

from pathlib import Path

from foyer.search.html import read_html
from foyer.search.passages import Block
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import INVISIBLE, read_bytes, read_text
from foyer_tools.visible.office import OFFICE_TEXTS, from_office
from foyer_tools.visible.paragraphs import paragraphs
from foyer_tools.visible.pdf import read_pdf
from foyer_tools.visible.unreadable import UnreadableError
from foyer_tools.visible.web_page import from_markdown, visible_html

WEB_PAGES = {".html", ".htm", ".xhtml"}
MARKDOWN = {".md", ".markdown"}
PLAIN_TEXT = {".txt", ".text"}
READABLE = {*WEB_PAGES, *MARKDOWN, *PLAIN_TEXT, ".pdf"}

MAX_TEXT_CHARACTERS = 10_000_000


def read_blocks(path: Path, problems: Problems, *, unfold: bool = False) -> tuple[str, list[Block]] | None:
    """The title, if it has one, and the blocks of a READABLE file. None, with an error, if it cannot be read.

    `unfold` also reads the parts of a web page that a reader opens with a click, such as an FAQ's answers.
    """
    if path.suffix.lower() != ".pdf":
        if (content := read_visible_text(path, problems, unfold=unfold)) is None:
            return None
        if path.suffix.lower() in PLAIN_TEXT:
            return "", list(paragraphs([" ".join(line.split()) for line in content.strip().splitlines()]))
        return read_html(content)
    if (pdf := read_bytes(path, problems)) is None:
        return None
    try:
        return "", read_pdf(pdf, str(path), problems)
    except UnreadableError as error:
        problems.error(Place(str(path)), str(error))
        return None


def read_visible_text(path: Path, problems: Problems, *, unfold: bool = False) -> str | None:
    """What can be seen of a text file, as text, or of a web page, Markdown or Word file, as HTML."""
    try:
        if (content := _read_markup(path, problems)) is None:
            return None
        content = INVISIBLE.sub("", content).replace("\xa0", " ")
        if len(content) > MAX_TEXT_CHARACTERS:
            raise UnreadableError(f"has more than the limit of {MAX_TEXT_CHARACTERS:,} characters; split it")
        if path.suffix.lower() in PLAIN_TEXT:
            return content
        markup = from_markdown(content) if path.suffix.lower() in MARKDOWN else content
        return visible_html(markup, path, problems, unfold=unfold)
    except UnreadableError as error:
        problems.error(Place(str(path)), str(error))
        return None


def _read_markup(path: Path, problems: Problems) -> str | None:
    if path.suffix.lower() not in OFFICE_TEXTS:
        return read_text(path, problems)
    return None if (content := read_bytes(path, problems)) is None else from_office(content, path.suffix.lower())
