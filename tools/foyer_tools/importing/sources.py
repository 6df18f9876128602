"""Opens each kind of file through the readers of what is visible, and takes what it can from it."""

from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from foyer.language.search_rules import SearchRules
from foyer.search.passages import Block
from foyer_tools.importing import limits
from foyer_tools.importing.accordions import with_panels_named
from foyer_tools.importing.findings import Findings, Pair, Remark
from foyer_tools.importing.furniture import remove_furniture
from foyer_tools.importing.lines import line_blocks, text_blocks
from foyer_tools.importing.phrases import bare_question, letters
from foyer_tools.importing.prose import take_from_blocks
from foyer_tools.importing.sheets import TEXT_TABLES, WORKBOOKS, take_from_sheets
from foyer_tools.importing.spoken import joined
from foyer_tools.importing.structured_data import listed_questions
from foyer_tools.importing.web_page import page_blocks
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import read_bytes, read_text
from foyer_tools.venue_reader.layouts import MAX_ANSWER_LETTERS
from foyer_tools.visible import PLAIN_TEXT, READABLE, WEB_PAGES, read_visible_text
from foyer_tools.visible.office import OFFICE_TEXTS
from foyer_tools.visible.pdf import open_pdf, read_pdf_lines
from foyer_tools.visible.unreadable import UnreadableError
from foyer_tools.visible.web_page import visible_html

_SAVE_AS = dict.fromkeys((".doc", ".rtf", ".pages", ".dotx", ".docm"), ".docx")
_SAVE_AS |= dict.fromkeys((".xls", ".numbers"), ".xlsx") | dict.fromkeys((".mht", ".mhtml", ".webarchive"), ".html")


def take_from_file(path: Path, rules: SearchRules, findings: Findings, problems: Problems) -> None:
    place, suffix = Place(str(path)), path.suffix.lower()
    try:
        if not path.is_file():
            raise UnreadableError(_why_not_a_file(path))
        if suffix in WORKBOOKS | TEXT_TABLES:
            take_from_sheets(path, rules, findings, problems)
        elif suffix in READABLE | OFFICE_TEXTS:
            blocks = _blocks(path, findings, problems)
            limits.refuse_many_blocks(len(blocks))
            before = len(findings.pairs)
            take_from_blocks(blocks, place, rules, findings)
            if suffix in WEB_PAGES and not problems.errors:
                _take_structured_data(path, findings.pairs[before:], findings)
        else:
            wanted = _SAVE_AS.get(suffix, ".html, .docx, .odt, .pdf, .md, .txt, .xlsx, .ods or .csv")
            raise UnreadableError(f"is not a kind of file that can be imported; save it as {wanted}")
    except UnreadableError as error:
        problems.error(place, str(error))


def _why_not_a_file(path: Path) -> str:
    if path.parts[:1] in (("http:",), ("https:",)):
        return "is a web address; save the page from your browser, and name that file"
    return "is not a file; name the FAQ's own file" if path.exists() else "no such file"


def _blocks(path: Path, findings: Findings, problems: Problems) -> list[Block]:
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        return [] if (content := read_bytes(path, problems)) is None else _pdf_blocks(content, path, problems)
    typed = "" if suffix in OFFICE_TEXTS else read_text(path, problems) or ""
    limits.refuse_over(typed.count("<") - typed.count("</"), limits.MAX_TAGS, "tags")
    if suffix not in WEB_PAGES:
        limits.refuse_many_blocks(sum(map(bool, typed.splitlines())))
    if (seen := read_visible_text(path, problems, unfold=True)) is None:
        return []
    if suffix in PLAIN_TEXT:
        return text_blocks(seen)
    if suffix in WEB_PAGES and (named := with_panels_named(typed, seen)):
        seen = visible_html(named, path, problems, unfold=True)
    page = LexborHTMLParser(seen)
    limits.refuse_many_blocks(len(page.css("p, li, tr, br, dt, h2, h3, summary")))
    findings.furniture += [Remark(Place(str(path)), "", text) for text in remove_furniture(page)]
    return page_blocks(page)


def _pdf_blocks(content: bytes, path: Path, problems: Problems) -> list[Block]:
    with open_pdf(content) as pdf:
        limits.refuse_over(len(pdf), limits.MAX_PDF_PAGES, "pages")
    lines = read_pdf_lines(content, str(path), problems, longest_boxed_cell=MAX_ANSWER_LETTERS)
    return line_blocks(lines, is_styled=sum(isinstance(line, Block) and line.level > 0 for line in lines) > 1)


def _take_structured_data(path: Path, shown: list[Pair], findings: Findings) -> None:
    """It stands in only for an FAQ that a script would have drawn. Beside one that shows, it may be out of date."""
    page, place = LexborHTMLParser(read_text(path, Problems()) or ""), Place(str(path))
    listed = {bare_question(question): answer for question, answer in listed_questions(page)}
    limits.refuse_many_blocks(len(listed))
    page.strip_tags(["script"])
    written = letters(page.body.text() if page.body else "")
    answered = {letters(pair.question) for pair in shown}
    is_drawn = not answered.isdisjoint(map(letters, listed))
    taken = set()
    for question, markup in listed.items():
        if letters(question) in answered:
            continue
        blocks = page_blocks(LexborHTMLParser(visible_html(markup, path, Problems())))
        answer = joined(block.text for block in blocks)
        if is_drawn or letters(answer) in written:  # written in the page and not among its answers, so hidden there
            findings.leave_out(place, "is listed for search engines, and the page shows no answer to it", question)
        else:
            findings.pairs.append(Pair(place, question, answer))
            taken.add(Remark(place, "has no answer", question))
    if taken:
        findings.unplaced = [remark for remark in findings.unplaced if remark not in taken]
        cause = "came from the page's data for search engines, which may be older than the page"
        findings.doubts.append(Remark(place, cause, f"{len(taken)} of the answers"))
