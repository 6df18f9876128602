"""Takes what it can from a spreadsheet or a CSV file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from foyer.language.search_rules import SearchRules
from foyer.search.passages import Block
from foyer_tools.importing.columns import as_labelled_line, faq_columns, list_columns, subjects_with_prose
from foyer_tools.importing.findings import Findings
from foyer_tools.importing.floors import group_of
from foyer_tools.importing.grids import Table, take_listings, take_pairs
from foyer_tools.importing.limits import refuse_many_blocks
from foyer_tools.importing.prose import take_from_blocks
from foyer_tools.tables.csv_file import read_grid
from foyer_tools.tables.layout import Column, Layout
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import tidy
from foyer_tools.tables.workbook import read_workbook, sheet_source

WORKBOOKS = {".xlsx", ".xlsm", ".ods"}
TEXT_TABLES = {".csv", ".tsv"}

_USUAL = Layout("FAQ", tuple(map(Column, ("question", "answer", "department", "name", "room", "floor", "phone"))))


def take_from_sheets(path: Path, rules: SearchRules, findings: Findings, problems: Problems) -> None:
    if path.suffix.lower() in TEXT_TABLES:
        _take(enumerate(read_grid(path, _USUAL, problems), 1), Place(str(path)), "", rules, findings)
        return
    sheets = {name: sheet for name, sheet in read_workbook(path, lambda _: True, problems).items() if sheet.cells}
    for name, sheet in sheets.items():
        place = Place(sheet_source(path, name))
        if unseen := sheet.unseen():
            problems.warn(place, f"has hidden or struck-out cells, first in row {min(unseen)}, which are left out")
        _take(sheet.grid(), place, name.strip() if len(sheets) > 1 or group_of(name) else "", rules, findings)


def _take(
    grid: Iterable[tuple[int, Sequence[str]]], place: Place, title: str, rules: SearchRules, findings: Findings
) -> None:
    typed = {number: row for number, row in grid if any(row)}
    refuse_many_blocks(len(typed))
    tidied = {number: [tidy(cell) for cell in row] for number, row in typed.items()}
    used = sorted({index for row in tidied.values() for index, cell in enumerate(row) if cell})
    rows = {number: [row[at] if at < len(row) else "" for at in used] for number, row in tidied.items() if any(row)}
    table = Table(place, list(rows.values()), title, tuple(rows))
    if faq := faq_columns(table.rows):
        take_pairs(table, faq, findings)
    elif len(used) > 1 and all(map(group_of, table.rows[0])):  # a column for each floor
        cells = (cell for column in zip(*table.rows, strict=True) for cell in column)
        take_from_blocks([Block(cell) for cell in cells if cell], place, rules, findings)
    elif listed := list_columns(table.rows):
        take_listings(table, listed, findings)
    elif faq := subjects_with_prose(table.rows):
        take_pairs(table, faq, findings)
    else:
        filled = ([cell for cell in row if cell] for row in table.rows)
        blocks = [_as_block(row) for row in filled]
        take_from_blocks(blocks, place, rules, findings)


def _as_block(cells: list[str]) -> Block:
    between = ": " if group_of(cells[0]) else " "
    return Block(as_labelled_line(cells) or " ".join(between.join(cells).split()))
