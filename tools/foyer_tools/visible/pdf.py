"""Reads what a PDF's pages show, as headings, paragraphs and table rows."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby, pairwise
from statistics import median

import pypdfium2
from pypdfium2 import raw

from foyer.search.passages import LONGEST_HEADING_CHARACTERS, MINOR_HEADING, Block, is_title
from foyer.search.tables import LONGEST_CELL_CHARACTERS
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.visible.paragraphs import IN_CONTENTS, SOFT_HYPHEN, paragraphs
from foyer_tools.visible.pdf_lines import Line, lines_of
from foyer_tools.visible.pdf_tables import Tables
from foyer_tools.visible.pdf_words import DrawnPage
from foyer_tools.visible.unreadable import UnreadableError

MAX_PAGES = 5000
LARGER = 1.15  # than the usual text, for a heading
PARAGRAPH_GAP = 1.25  # times the usual distance between lines
FEWEST_WORDS = 5  # a scan may have a page number or a stamp typed on it
MAX_RUNNING_LINES = 2  # at a page's head, and at its foot
PAGE_NUMBERS = {"0", "page 0", "page 0 of 0", "- 0 -", "0 / 0", "i", "ii", "iii", "iv"}

Page = list[Line | Block]


@contextmanager
def open_pdf(content: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            yield pdf
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
            raise UnreadableError("is locked with a password; save a copy that has none") from error
        raise UnreadableError("is damaged, or is not a PDF; save or download it again") from error


def read_pdf(content: bytes, source: str, problems: Problems) -> list[Block]:
    return list(paragraphs(read_pdf_lines(content, source, problems, LONGEST_CELL_CHARACTERS)))


def read_pdf_lines(content: bytes, source: str, problems: Problems, longest_boxed_cell: int) -> list[str | Block]:
    """Its headings and table rows as blocks, and the rest as lines, with an empty one between paragraphs."""
    pages: list[Page] = []
    tables = Tables(longest_boxed_cell)
    with open_pdf(content) as pdf:
        if len(pdf) > MAX_PAGES:
            raise UnreadableError(f"has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}; split it")
        notes: list[tuple[int, str]] = []
        for number, page in numbered_pages(pdf):
            drawn = DrawnPage(page)
            words = drawn.words()
            pages.append(list(tables.among(lines_of(words, drawn.rules), drawn.rules)))
            if not drawn.is_blank and len(words) < (FEWEST_WORDS if drawn.is_picture else 1):
                notes.append((number, "is a picture, with no text to search; if it is a scan, run OCR on it"))
            elif any(word.sight != "seen" and any(map(str.isalnum, word.text)) for word in words):
                notes.append((number, "has words that are hidden or struck out, which are left out"))
    if not any(pages):
        raise UnreadableError("holds only pictures, with no text to search; run OCR on it, or move it to media/")
    for number, cause in notes:
        problems.warn(Place(source, number, "page"), cause)
    return list(_with_headings(_without_running_heads(pages)))


def numbered_pages(pdf: pypdfium2.PdfDocument) -> Iterator[tuple[int, pypdfium2.PdfPage]]:
    """Without any that is cropped to nothing. Each is closed when the next is taken."""
    for number, page in enumerate(pdf, 1):
        with closing(page):
            _refuse_pending_redactions(page)
            if min(page.get_size()) >= 1:
                yield number, page


def _refuse_pending_redactions(page: pypdfium2.PdfPage) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind == raw.FPDF_ANNOT_REDACT:
            raise UnreadableError("has words that are marked for redaction, and still show; apply the redactions")


def page_text(page: pypdfium2.PdfPage) -> str:
    drawn = DrawnPage(page)
    return " ".join(line.text for line in lines_of(drawn.words(), drawn.rules)).replace(f"{SOFT_HYPHEN} ", "")


def _without_running_heads(pages: list[Page]) -> Page:
    """Drops page numbers, and lines that head or foot most pages, which would land in the middle of sentences."""

    usual_size = median([line.size for lines in pages for line in lines if isinstance(line, Line)] or [0])

    def shape(line: Line | Block, page: int, is_inner: bool) -> str:
        """Level 1 and Level 2 may each head a page, and two pages are too few to tell a row from a footer by."""
        text = line.text.lower()
        is_heading = isinstance(line, Line) and (line.bold or line.size > LARGER * usual_size)
        if (numbered := re.sub(r"\d+", "0", text)) in PAGE_NUMBERS:
            return numbered
        if (is_heading or is_inner) and "page" not in text:
            return text
        return numbered if len(pages) > 2 else re.sub(rf"\b{page}\b", "0", text, count=1)

    for depth in range(MAX_RUNNING_LINES):
        edges = [
            {shape(line, page, depth > 0) for line in lines[:1] + lines[-1:]} for page, lines in enumerate(pages, 1)
        ]
        counts = Counter(edge for found in edges for edge in found)
        inner = (shape(line, page, depth > 0) for page, lines in enumerate(pages, 1) for line in lines[1:-1])
        counts.subtract(Counter(inner) - Counter(counts.keys()))  # what recurs within pages is prose; a title may, once
        fewest = max(3, len(pages) / 2) if len(pages) > 2 else 2
        running = {edge for edge, count in counts.items() if count >= fewest} | (set() if depth else PAGE_NUMBERS)
        pages = [
            [
                line
                for at, line in enumerate(lines)
                if 0 < at < len(lines) - 1 or shape(line, page, depth > 0) not in running
            ]
            for page, lines in enumerate(pages, 1)
        ]
    return [line for lines in pages for line in lines]


def _with_headings(content: Page) -> Iterator[str | Block]:
    """Makes a heading of each short run of large or bold lines, and leaves an empty line between paragraphs."""
    lines = [line for line in content if isinstance(line, Line)]
    styles: Counter[tuple[int, bool]] = Counter()
    for line in lines:
        styles[round(line.size), line.bold] += len(line.text)
    usual_size, usually_bold = max(styles, key=styles.__getitem__, default=(0, False))
    larger = sorted({size for size, _ in styles if size > LARGER * usual_size}, reverse=True)
    steps = [(line.baseline - above.baseline) / line.size for above, line in pairwise(lines) if line.size]
    pitch = min(median([step for step in steps if step > 0.8] or [1.2]), 1.5)

    def level(line: Line | Block) -> int:
        if isinstance(line, Block):
            return -1
        if round(line.size) in larger:
            return min(larger.index(round(line.size)) + 1, MINOR_HEADING - 1)
        return MINOR_HEADING * (line.bold and not usually_bold)

    for rank, group in groupby(content, level):
        run = list(group)
        yield from (block for block in run if isinstance(block, Block))
        for paragraph in _parted([line for line in run if isinstance(line, Line)], pitch):
            text = " ".join(paragraph).replace(f"{SOFT_HYPHEN} ", "")
            if rank and len(text) <= LONGEST_HEADING_CHARACTERS and is_title(text) and not IN_CONTENTS.search(text):
                yield Block(text, rank)
            else:
                yield from [*paragraph, *[""] * (not paragraph[-1][-1].islower() and paragraph[-1][-1] not in ",:")]


def _parted(lines: list[Line], pitch: float) -> list[list[str]]:
    parts: list[list[str]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if not above or (line.baseline - above.baseline > PARAGRAPH_GAP * pitch * line.size and line.text[0].isupper()):
            parts.append([])
        parts[-1].append(line.text)
    return parts
