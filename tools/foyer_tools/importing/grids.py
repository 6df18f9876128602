"""Takes questions and answers, or a list of departments, from a sheet or a document's table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from foyer_tools.importing.columns import FaqColumns, Grid, ListColumns
from foyer_tools.importing.findings import Findings, Listing, Pair
from foyer_tools.importing.floors import floor_phrase, group_of
from foyer_tools.importing.phrases import NAMES_THE_FAQ, WITHDRAWN, bare_answer, bare_question, is_question
from foyer_tools.importing.spoken import joined
from foyer_tools.tables.problems import Place, quoted

LONGEST_LABEL_WORDS = 6


@dataclass(frozen=True)
class Table:
    source: Place
    rows: Grid
    title: str = ""  # the sheet's name, or the heading above it
    numbers: tuple[int, ...] = ()  # of a sheet's rows

    @property
    def is_paged(self) -> bool:
        """Whether a row may be cut in two by the end of a page."""
        return self.source.source.lower().endswith(".pdf")

    def body(self, first_row: int) -> Iterator[tuple[Place, dict[int, str]]]:
        """Each row's filled cells by position, without headings that are repeated further down."""
        for at, row in enumerate(self.rows[first_row:], first_row):
            if any(row) and not (first_row and row == self.rows[first_row - 1]):
                place = replace(self.source, row=self.numbers[at]) if self.numbers else self.source
                yield place, {index: cell for index, cell in enumerate(row) if cell}

    def heading(self, first_row: int, index: int) -> str:
        row = self.rows[first_row - 1] if first_row else ()
        return " ".join(row[index].split()) if index < len(row) else ""

    def leave_out_the_rest(self, first_row: int, used: set[int | None], findings: Findings) -> None:
        for row in self.rows[: max(first_row - 1, 0)]:
            if not NAMES_THE_FAQ.search(text := ", ".join(dict.fromkeys(filter(None, row)))):
                findings.leave_out(self.source, "is above the table's headings", text)
        unused: dict[int, list[str]] = {}
        for _, cells in self.body(first_row):
            for index in cells.keys() - used if len(set(cells.values())) > 1 else ():
                unused.setdefault(index, []).append(cells[index])
        for index, texts in sorted(unused.items()):
            if not all(re.fullmatch(r"[Qq]?\d{1,4}\.?", text) for text in texts) or index > min(
                filter(None, used), default=0
            ):
                name = quoted(heading) if (heading := self.heading(first_row, index)) else index + 1
                findings.leave_out(self.source, f"is in column {name}, which is not used", "; ".join(texts))


def take_pairs(table: Table, columns: FaqColumns, findings: Findings) -> None:
    table.leave_out_the_rest(columns.first_row, {columns.question, columns.answer, columns.topic}, findings)
    topic = "" if NAMES_THE_FAQ.search(table.title) else table.title
    last: Pair | None = None
    labels = (_is_label(cells, columns) for _, cells in table.body(columns.first_row))
    has_sections = any(dropwhile(bool, labels))  # otherwise a line at the top is the table's title
    for place, cells in table.body(columns.first_row):
        question, answer = (cells.get(index, "") for index in (columns.question, columns.answer))
        topic = cells.get(columns.topic, topic) if columns.topic is not None else topic
        first = next(iter(cells.values()))
        if _is_withdrawn(place, cells, {columns.question, columns.answer, columns.topic}, findings):
            last = None
            continue
        if not question and answer and last and (table.is_paged or answer[0].islower() or last.answer.endswith(":")):
            last = findings.pairs[-1] = replace(last, answer=f"{last.answer} {joined([answer])}")
            continue
        last = None
        if question and answer and question != answer:
            lines = [bare_question(line) for line in question.splitlines()]
            question = ("\n" if all(map(is_question, lines)) else " ").join(lines)
            findings.pairs.append(last := Pair(place, question, joined([bare_answer(answer)]), topic))
        elif _is_label(cells, columns):
            topic = first if has_sections and not NAMES_THE_FAQ.search(first) else topic
        else:
            findings.leave_out(place, "has no answer" if question else "has no question", question or answer or first)


def take_listings(table: Table, columns: ListColumns, findings: Findings) -> None:
    table.leave_out_the_rest(columns.first_row, {columns.name, *columns.facts}, findings)
    headings = {column: table.heading(columns.first_row, index) for index, column in columns.facts.items()}
    headings["name"] = table.heading(columns.first_row, columns.name)
    findings.headings = headings | findings.headings
    titles = [table.title, *(row[0] for row in table.rows[: columns.first_row][:-1] if row)]
    group = {column: title for title in titles if (column := group_of(title))}
    is_plural = headings["name"].lower().endswith("s")
    for place, cells in table.body(columns.first_row):
        first = next(iter(cells.values()))
        if _is_withdrawn(place, cells, {columns.name, *columns.facts}, findings):
            continue
        if len(set(cells.values())) == 1 and (column := group_of(first)) and column not in headings:
            group = (group if column == "floor" else {}) | {column: first.strip(" :")}
        elif name := cells.get(columns.name):
            facts = group | {column: cells[index] for index, column in columns.facts.items() if index in cells}
            for each in re.split(r"[;\n]", name) if is_plural else [name]:
                findings.listings.append(listing(place, each, facts, headings.get("floor", "")))
        else:
            findings.leave_out(place, "has no name", ", ".join(cells.values()))


def listing(place: Place, name: str, facts: dict[str, str], floor_heading: str = "") -> Listing:
    cells = {column: cell.replace("\n", "; " if column == "also_called" else ", ") for column, cell in facts.items()}
    if "floor" in cells:
        cells["floor"] = floor_phrase(cells["floor"], floor_heading) or cells["floor"]
    return Listing(place, " ".join(name.split()), cells)


def _is_withdrawn(place: Place, cells: dict[int, str], used: set[int | None], findings: Findings) -> bool:
    """Leaves out a row that another of its cells marks as not for visitors."""
    mark = next((cell for index, cell in cells.items() if index not in used and WITHDRAWN.fullmatch(cell)), None)
    if mark:
        findings.leave_out(place, f"is marked {quoted(mark)}", "\n".join(cells.values()))
    return bool(mark)


def _is_label(cells: dict[int, str], columns: FaqColumns) -> bool:
    text, *others = set(cells.values())
    is_short = len(text.split()) <= LONGEST_LABEL_WORDS and not text.endswith(".")
    return is_short and not others and not is_question(text) and cells.keys() != {columns.answer}
