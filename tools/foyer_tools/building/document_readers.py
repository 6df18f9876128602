"""Reads one document, of any kind that search knows, into passages."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from foyer.language.search_rules import SearchRules
from foyer.search.passages import Block, Document, cut
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import INVISIBLE, read_bytes, read_text

WEB_PAGES = {".html", ".htm", ".xhtml"}
MARKDOWN = {".md", ".markdown"}
READABLE = {*WEB_PAGES, *MARKDOWN, ".txt", ".text", ".pdf"}

MAX_PDF_PAGES = 5000
MAX_TEXT_CHARACTERS = 10_000_000
MAX_NESTING = 2000  # of a page's tags; the parser's time grows with its square
HEADING_WORDS = 8
FULL_LINE = 0.75  # of the usual width; a shorter line ends its paragraph

_BULLET = re.compile(r"(?:[-*•●▪◦·–\uf0b7]|\d{1,2}[.)]) ")
_IN_CONTENTS = re.compile(r"(?:\. ?){5}\d{1,4}$")
_FRONT_MATTER = re.compile(r"\A---\n(?:\w[\w -]*:.*\n|[ -] .*\n)+---\n")


class _UnreadableError(Exception):
    """Its message is the cause and the next step."""


def read_document(path: Path, rules: SearchRules, problems: Problems) -> Document | None:
    suffix = path.suffix.lower()
    content = read_bytes(path, problems) if suffix == ".pdf" else read_text(path, problems)
    if content is None:
        return None
    try:
        title, blocks = ("", _pdf(content)) if isinstance(content, bytes) else _text(content, suffix)
    except _UnreadableError as error:
        problems.error(Place(str(path)), str(error))
        return None
    document = cut(blocks, title or re.sub(r"[-_]+", " ", path.stem), rules)
    if not document.excerpts:
        problems.warn(Place(str(path)), "has no text to search")
    return document


def _text(content: str, suffix: str) -> tuple[str, list[Block]]:
    from markdown_it import MarkdownIt

    from foyer.search.html import read_html

    content = INVISIBLE.sub("", content).replace("\xa0", " ")
    if len(content) > MAX_TEXT_CHARACTERS:
        raise _UnreadableError(f"has more than the limit of {MAX_TEXT_CHARACTERS:,} characters; split it")
    if suffix in MARKDOWN:
        content = MarkdownIt().enable(["table", "strikethrough"]).render(_FRONT_MATTER.sub("", content.lstrip("\n")))
    elif suffix not in WEB_PAGES:
        return "", list(_paragraphs([" ".join(line.split()) for line in content.strip().splitlines()]))
    _refuse_deep_nesting(content)
    return read_html(content)


def _refuse_deep_nesting(markup: str) -> None:
    depth = 0
    for tag in re.finditer(r"(?i)<(/?)(?:div|ul|ol|table|section|blockquote)\b", markup):
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > MAX_NESTING:
            raise _UnreadableError(f"nests its tags more than {MAX_NESTING:,} deep; save it as text or PDF")


def _pdf(content: bytes) -> list[Block]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as pdf:
            if len(pdf) > MAX_PDF_PAGES:
                raise _UnreadableError(f"has {len(pdf):,} pages, and the limit is {MAX_PDF_PAGES:,}; split it")
            texts = []
            for page in pdf:
                texts.append(page.get_textpage().get_text_bounded())
                page.close()
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) in {pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY}:
            raise _UnreadableError("is locked with a password; save a copy that has none") from error
        raise _UnreadableError("is damaged, or is not a PDF; save or download it again") from error
    pages = [[" ".join(line.split()) for line in INVISIBLE.sub("", text).strip().splitlines()] for text in texts]
    if not any(pages):
        raise _UnreadableError("holds only pictures, with no text to search; run OCR on it, or move it to media/")
    return list(_paragraphs(_without_running_heads(pages)))


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    """Drops page numbers, and lines that head or foot most pages, which would land in the middle of sentences."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.lower())

    counts = Counter(edge for lines in pages for edge in {shape(line) for line in lines[:1] + lines[-1:]})
    running = {edge for edge, count in counts.items() if count >= max(3, len(pages) / 2)}
    running |= {"0", "page 0", "page 0 of 0", "- 0 -", "0 / 0", "i", "ii", "iii", "iv"}
    return [
        line
        for lines in pages
        for number, line in enumerate(lines)
        if 0 < number < len(lines) - 1 or shape(line) not in running
    ]


def _paragraphs(lines: list[str]) -> Iterator[Block]:
    """Finds paragraphs and headings in lines that may have been wrapped, with or without empty lines between them."""
    lines = [line if any(map(str.isalnum, line)) and not _IN_CONTENTS.search(line) else "" for line in lines]
    lengths = sorted(len(line) for line in lines if line)
    full = FULL_LINE * min(max(lengths[len(lengths) * 9 // 10], 50), 110) if lengths else 0
    paragraph: list[str] = []
    started = False
    for (previous, line), (_, following) in pairwise(pairwise(["", *lines, ""])):
        if not line:
            continue
        after_item, is_item, before_item = map(_BULLET.match, (previous, line, following))
        text = line[is_item.end() :] if is_item else line
        runs_on = following and not before_item and (following[0].islower() or len(line) >= full)
        before_heading = len(following) < full and _looks_like_heading(following)
        if runs_on and not (line[-1] in ".?!" and (before_heading or len(line) > 2 * full)):
            paragraph.append(text)
        elif (line.endswith(":") and following) or (is_item and before_item and len(text.split()) <= HEADING_WORDS):
            paragraph.append(text if text[-1] in ".,;:" else f"{text};")
        elif not paragraph and (not is_item or (line[0].isdigit() and not after_item)) and _looks_like_heading(line):
            yield Block(line.lstrip("# "), 2 if started else 1)
            started = True
        else:
            yield Block(" ".join([*paragraph, text]))
            paragraph, started = [], True


def _looks_like_heading(line: str) -> bool:
    """Not "Adults £5", nor "Closed: Mondays", which are facts."""
    return len(line.split()) <= HEADING_WORDS and not re.search(r"^[a-z-]|[.!,;]$|[:£$€@]|\d.*\d[ap]m|\d{5}", line)
