"""Tells what a table's columns hold, by their headings or else by their cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from foyer_tools.importing.floors import group_of
from foyer_tools.importing.phrases import bare_question, is_question
from foyer_tools.tables.layout import MAX_TITLE_ROWS

Grid = Sequence[Sequence[str]]

LONGEST_HEADING_WORDS = 5
SENTENCE_WORDS = 5
ROWS_SAMPLED = 200

_FAQ_HEADINGS = {
    "question": r"(?:.* )?(?:questions?|faqs?|quer(?:y|ies)|[ei]nquir(?:y|ies)|asks?|asked)(?: text| asked)?|q",
    "answer": r"(?:.* )?(?:answers?|responses?|repl(?:y|ies)|say)(?: text| given)?|a|ans",
    "topic": r"topics?|category|section|theme|subject|group|heading|area",
}
# By column of the lexicon, in the order in which they are tried.
_LIST_HEADINGS = {
    "also_called": r"also (?:known as|called)|a ?k ?a|known as|alias(?:es)?|synonyms?|(?:other|alternative) names?",
    "say_as": r"say as|pronounced|pronunciation",
    "floor": r"(?:floor|level|storey)(?: no| number| level)?",
    "building": r"building|wing|block|zone|site",
    "room": r"room(?: no| number| code)?",
    "location": r"location|where|where to find (?:it|us)|located",
    "directions": r"directions|how to (?:get there|find (?:it|us))|route",
    "extension": r"ext|extn|(?:phone )?extension",
    "phone": r"(?:tele)?phone(?: no| number)?|tel(?: no)?|contact (?:number|no)|direct (?:line|dial)",
    "email": r"e ?mail(?: address)?",
    "opening_times": r"open|opening|hours|open(?:ing)? (?:hours|times)",
    "visiting_times": r"visiting(?: hours| times)?",
    "about": r"about|description|what (?:it|we) do(?:es)?",
    "type": r"type|category|kind",
}
_THINGS = "department|dept|ward|clinic|shop|store|service|office|facilit(?:y|ie)|galler(?:y|ie)|unit|team|place"
_NAME_HEADING = re.compile(
    rf"(?:{_THINGS})s?(?:(?: or| and)? (?:{_THINGS}|room)s?)?(?: name)?|name(?: of .*)?|rooms|room name"
)
_FOR_STAFF = re.compile(
    r"\b(?:notes?|comments?|remarks|internal|private|confidential|staff only|status|updated|id)\b|^(?:no|ref)?$"
)
_LABEL_CELL = re.compile(r"(?:q|a|question|answer) ?\d{0,3}[.:)]?", re.IGNORECASE)
WHEREABOUTS = ("building", "floor", "room", "location", "directions")
OF_A_PLACE = frozenset({*WHEREABOUTS, "phone", "extension", "also_called"})  # a table with one of these lists places


@dataclass(frozen=True)
class FaqColumns:
    first_row: int  # below the headings, if it has any
    question: int
    answer: int
    topic: int | None


@dataclass(frozen=True)
class ListColumns:
    first_row: int
    name: int
    facts: dict[int, str]  # columns of the lexicon, by position


def plain_heading(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*?\)", "", heading[:200]).casefold()))


def as_labelled_line(row: Sequence[str]) -> str | None:
    """For a row whose first cell is only Q or A."""
    cells = list(filter(None, row))
    is_labelled = len(cells) == 2 and _LABEL_CELL.fullmatch(cells[0]) and not _LABEL_CELL.fullmatch(cells[1])
    return f"{cells[0][0].upper()}: {cells[1]}" if is_labelled else None


def faq_columns(grid: Grid) -> FaqColumns | None:
    if {line[0] for line in map(as_labelled_line, grid[:MAX_TITLE_ROWS]) if line} == {"Q", "A"}:
        return None
    for number, row in enumerate(grid[:MAX_TITLE_ROWS]):
        found: dict[str | None, int] = {}
        for index, cell in enumerate(row):
            found.setdefault(_meaning(cell, _FAQ_HEADINGS), index)
        question = found.get("question", found.get("topic"))
        if question is not None and "answer" in found:
            return FaqColumns(
                number + 1, question, found["answer"], found.get("topic") if "question" in found else None
            )
    return _by_content(grid)


def _by_content(grid: Grid) -> FaqColumns | None:
    rows = [row for row in grid[:ROWS_SAMPLED] if len(set(filter(None, row))) > 1]
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(max(map(len, rows), default=0))]
    asking = [sum(is_question(bare_question(cell.partition("\n")[0])) for cell in column) for column in columns]
    if not rows or max(asking) < len(rows) / 2:
        return None
    question = asking.index(max(asking))
    others = [index for index in range(len(columns)) if index != question and any(columns[index])]
    after = [index for index in others if index > question]  # a remark may be longer than the answer before it
    wordy = [index for index in after if _words(columns[index]) >= SENTENCE_WORDS / 2]
    answer = wordy[0] if wordy else max(after or others, key=lambda index: _words(columns[index]))
    topics = (
        index
        for index in others
        if index < question and index != answer and not any(re.search(r"\d", cell) for cell in columns[index])
    )
    is_headed = not is_question(bare_question(columns[question][0])) and all(
        len(cell.split()) < SENTENCE_WORDS and not cell.endswith(".") for cell in rows[0]
    )
    return FaqColumns(grid.index(rows[0]) + 1 if is_headed else 0, question, answer, next(topics, None))


def subjects_with_prose(grid: Grid) -> FaqColumns | None:
    """Two columns, such as Parking beside a sentence about it."""
    rows = [row for row in grid[:ROWS_SAMPLED] if len(row) > 1]
    if len(rows) < 2 or any(len(row) > 2 or as_labelled_line(row) for row in rows):
        return None
    subjects, prose = zip(*rows, strict=True)
    is_headed = len(prose[0].split()) <= 2 and not prose[0].endswith(".")
    is_faq = _words(subjects) <= SENTENCE_WORDS <= _words(prose[is_headed:])
    return FaqColumns(grid.index(rows[0]) + 1 if is_headed else 0, 0, 1, None) if is_faq else None


def list_columns(grid: Grid) -> ListColumns | None:
    """Columns that are for staff alone are not among the facts."""
    for number, row in enumerate(grid[:MAX_TITLE_ROWS]):
        if len(set(filter(None, row))) < 2 or any(len(cell.split()) > LONGEST_HEADING_WORDS + 2 for cell in row):
            continue
        meanings = [_meaning(cell, _LIST_HEADINGS) for cell in row]
        names = [index for index, cell in enumerate(row) if _NAME_HEADING.fullmatch(plain_heading(cell))]
        if not OF_A_PLACE.isdisjoint(meanings):
            names += [index for index, cell in enumerate(row) if meanings[index] in (None, "room") and _is_public(cell)]
        if not names or (number and not any(meanings) and any(len(above) > 1 for above in grid[:number])):
            continue
        facts: dict[int, str] = {}
        for index, cell in enumerate(row):
            column = meanings[index] or _own_column(cell)
            if index != names[0] and _is_public(cell) and column not in facts.values():
                facts[index] = column
        return ListColumns(number + 1, names[0], facts)
    return _names_beside_floors(grid)


def _names_beside_floors(grid: Grid) -> ListColumns | None:
    """A list with no headings, whose cells say what they are."""
    rows = [row for row in grid[:ROWS_SAMPLED] if len(row) > 1 and row[0] and row[1]]
    is_list = len(rows) > 1 and all(group_of(row[1]) == "floor" and not group_of(row[0]) for row in rows)
    return ListColumns(0, 0, {1: "floor"}) if is_list else None


def _is_public(heading: str) -> bool:
    return not _FOR_STAFF.search(" ".join(re.findall(r"[^\W_]+", heading.casefold())))


def _own_column(heading: str) -> str:
    """The lexicon gives some names a meaning of their own."""
    name = "_".join(re.findall(r"[^\W_]+", heading.casefold()))
    return f"listed_{name}" if name in {"name", "map", "x", "y", "link"} else name


def _meaning(heading: str, meanings: dict[str, str]) -> str | None:
    plain = plain_heading(heading)
    if len(plain.split()) > LONGEST_HEADING_WORDS or heading.endswith(".") > (len(plain.split()) <= 2):
        return None
    if heading.endswith("?") and len(plain.split()) > 1:
        return None
    return next((meaning for meaning, pattern in meanings.items() if re.fullmatch(pattern, plain)), None)


def _words(cells: Sequence[str]) -> float:
    return mean([len(cell.split()) for cell in cells if cell] or [0])
