"""Writes a venue's tables as one workbook that is pleasant to fill in."""

import io
from typing import get_args

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from foyer.core.venue import Mood
from foyer_tools.tables.layout import split_tag
from foyer_tools.venue_reader.language_tags import english_name
from foyer_tools.venue_reader.layouts import FACT_NOTE, LAYOUTS, MAX_ANSWERS

TEXT = "@"  # so that the spreadsheet leaves 01632, 9.30 and "=" as they are typed
PROSE_WIDTH, USUAL_WIDTH = 55, 20
PROSE_COLUMNS = {"answer", "questions", "child_answer", "question", "also_called", "location", "about", "description"}
MAP_NOTES = {
    "map": "Optional. The floor plan or street map that it is on: a picture in the media folder.",
    "x": "Where it is on that map, in per cent from the left.",
    "y": "Where it is on that map, in per cent from the top.",
    "street_map": "Optional. A second map on which to mark this kiosk.",
    "street_x": "Where it is on the second map, in per cent from the left.",
    "street_y": "Where it is on the second map, in per cent from the top.",
    "facing": "Optional. Which way a visitor faces on the map while using this kiosk: up, down, left or right.",
    "link": "Optional. A web address, shown as a QR code.",
}
SPARE_COLUMNS = 12  # formatted as text, ready for the author's own facts
WRAPPED = Alignment(wrap_text=True, vertical="top")


def workbook_bytes(tables: dict[str, list[list[str]]]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        _fill(sheet, rows)
        _head(sheet, MAP_NOTES | {column.name: column.note for column in LAYOUTS[name].columns})
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _fill(sheet: Worksheet, rows: list[list[str]]) -> None:
    for number, row in enumerate(rows, 1):
        for index, text in enumerate(row, 1):
            cell = sheet.cell(number, index, text or None)
            cell.number_format, cell.alignment = TEXT, WRAPPED
            if text:
                cell.data_type = "s"  # never a formula
    for index, heading in enumerate(rows[0] + [""] * SPARE_COLUMNS):
        column = sheet.column_dimensions[get_column_letter(index + 1)]
        column.width = PROSE_WIDTH if split_tag(heading)[0] in PROSE_COLUMNS else USUAL_WIDTH
        column.number_format, column.alignment = TEXT, WRAPPED


def _note(heading: str, notes: dict[str, str]) -> str:
    name, tag = split_tag(heading)
    if tag:
        return f"The column {name}, in {english_name(tag)}. Leave anything in braces, such as {{place}}, as it is."
    return notes.get(heading, FACT_NOTE)


def _head(sheet: Worksheet, notes: dict[str, str]) -> None:
    sheet.freeze_panes = "A2"
    for cell in sheet[1]:
        cell.font, cell.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", fgColor="14606B")
        cell.comment = Comment(_note(cell.value, notes), "Foyer", height=130, width=320)
        if cell.value == "mood":
            moods = DataValidation(type="list", formula1=f'"{",".join(get_args(Mood))}"', allow_blank=True)
            moods.add(f"{cell.column_letter}2:{cell.column_letter}{MAX_ANSWERS + 1}")
            sheet.add_data_validation(moods)
