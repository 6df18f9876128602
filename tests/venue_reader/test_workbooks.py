import csv
import zipfile
from datetime import date, datetime, time, timedelta

import odfdo
import openpyxl
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.colors import Color
from openpyxl.worksheet.filters import FilterColumn, Top10

from foyer_tools.tables import workbook
from foyer_tools.tables.shown import shown
from foyer_tools.venue_reader import read_venue
from support.venues import INPUTS, own_answers, report, write_venue


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (101.0, "General", "101"),
        (0.1 + 0.2, "General", "0.3"),
        (1632960124, "00000000000", "01632960124"),
        (1632960124, "00000\\ 000000", "01632 960124"),
        (4.5, '"£"#,##0.00', "£4.50"),
        (1200, "[$£-809]#,##0;[Red]\\-[$£-809]#,##0", "£1,200"),
        (4.5, '_-"£"* #,##0.00_-;\\-"£"* #,##0.00_-;_-"£"* "-"??_-;_-@_-', "£4.50"),
        (2.1, "0.00", "2.10"),
        (0.2, "0%", "20%"),
        (-1, "0", "-1"),
        (2.5, '"£"#,##0', "£3"),
        (2.675, '"£"0.00', "£2.68"),
        (1.5, '[<1]0.00"p";"£"0.00', "£1.50"),
        (-3, '"£"0.00', "-£3.00"),
        (0, '"£"0;-"£"0;"Free"', "Free"),
        (time(14, 39, 59, 999_000), "hh:mm", "14:40"),
        (time(5), "h:mm AM/PM", "5:00 am"),
        (datetime(1900, 1, 1), "h:mm", "24:00"),
        (timedelta(days=1), "[h]:mm", "24:00"),
        (datetime(2027, 3, 4), "mm-dd-yy", "2027-03-04"),
        (datetime(2027, 3, 4, 9, 59, 59, 999_000), "m/d/yy h:mm", "2027-03-04 10:00"),
    ],
)
def test_a_cell_reads_as_its_author_saw_it(value, number_format, text):
    assert shown(value, number_format) == text


def write_xlsx(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(write_venue(folder) / "venue.xlsx")
    return book


def write_ods(folder, *tables):
    document = odfdo.Document("spreadsheet")
    document.body.clear()
    for table in tables:
        document.body.append(table)
    document.save(folder / "venue.ods")


def ods_table(name, rows):
    table = odfdo.Table(name)
    for values in rows:
        row = odfdo.Row()
        for value in values:
            row.append_cell(value if isinstance(value, odfdo.Cell) else odfdo.Cell(value or None))
        table.append_row(row)
    return table


def test_ods_with_typed_cells_and_a_million_empty_rows(tmp_path):
    rows = {
        path.stem: list(csv.reader(path.read_text("utf-8").splitlines(True))) for path in INPUTS.glob("clean/*.csv")
    }
    rows["answers"][6][3:] = [odfdo.Cell(date(2027, 3, 1), text="01/03/27"), date(2027, 3, 14)]
    rows["hours"][2][3] = odfdo.Cell(timedelta(hours=14, minutes=40), text="02:40:00 PM")
    rows["lexicon"][1][3] = 101
    rows["lexicon"][2][4] = odfdo.Cell(1632960124, text="01632960124")
    rows["events"][1][1] = datetime(2027, 3, 6, 10)
    tables = [ods_table(name.title(), table) for name, table in rows.items()]
    tables[0].append_row(odfdo.Row(width=1, repeated=1_048_000))
    write_ods(write_venue(tmp_path, answers=None, venue=(INPUTS / "clean/venue.toml").read_bytes()), *tables)
    assert read_venue(tmp_path) == read_venue(INPUTS / "clean")


HOURS = [["place", "days", "opens", "closes"], ["Gym", "Mon", "9am", "5pm"], [None, "Tue", "9am", "1pm"]]


def test_a_merged_cell_belongs_to_each_of_its_rows_in_xlsx(tmp_path):
    book = write_xlsx(tmp_path, hours=HOURS)
    book["hours"].merge_cells("A2:A3")
    book.save(tmp_path / "venue.xlsx")
    assert [hours.place for hours in read_venue(tmp_path).hours] == ["Gym", "Gym"]


def test_a_merged_cell_belongs_to_each_of_its_rows_in_ods(tmp_path):
    table = ods_table("hours", HOURS)
    table.set_span("A2:A3")
    write_ods(write_venue(tmp_path), table)
    assert [hours.place for hours in read_venue(tmp_path).hours] == ["Gym", "Gym"]


def test_a_misnamed_sheet_is_not_dropped(tmp_path):
    write_xlsx(tmp_path, hour=HOURS, Budget=[[1]])
    assert report(tmp_path) == [
        "error: venue.xlsx, sheet hour: is not read; did you mean `hours.csv`, or a sheet `hours` in venue.xlsx?"
    ]


def test_a_table_in_two_places_is_refused(tmp_path):
    write_xlsx(tmp_path, answers=[["id", "answer"], ["a", "Yes."]])
    assert report(tmp_path) == ["error: venue.xlsx, sheet answers: answers is also in answers.csv; keep one of the two"]


@pytest.mark.parametrize("name", ["venue.xlsx", "venue.ods"])
@pytest.mark.parametrize("length", [0, 3000])
def test_a_damaged_workbook(tmp_path, name, length):
    (write_venue(tmp_path) / name).write_bytes((INPUTS / "workbook/venue.xlsx").read_bytes()[:length])
    [line] = report(tmp_path)
    assert line.startswith(f"error: {name}: cannot be opened")


def test_a_workbook_that_unpacks_too_far(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(write_venue(tmp_path) / "venue.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2**21))
    assert report(tmp_path) == ["error: venue.xlsx: passes the limit of 1 MB when unpacked"]


def test_a_cell_repeated_a_billion_times(tmp_path):
    table, row = odfdo.Table("hours"), odfdo.Row(repeated=10**6)
    row.append_cell(odfdo.Cell("x", repeated=1000))
    table.append_row(row)
    write_ods(write_venue(tmp_path), table)
    assert report(tmp_path) == ["error: venue.ods: passes the limit of 5,000,000 cells in a sheet"]


def test_a_hidden_row_a_struck_row_and_a_struck_price():
    venue = read_venue(INPUTS / "hidden-and-struck-rows")
    assert [answer.text for answer in own_answers(venue)] == ["A swim is £5.20.", "{hours}"]
    assert [hours.days for hours in venue.hours] == [(0, 1, 2, 3, 4)]
    assert report(INPUTS / "hidden-and-struck-rows") == [
        "warning: venue.xlsx, sheet answers, row 3: is hidden, so it is left out",
        "warning: venue.xlsx, sheet hours, row 3: is struck out, so it is left out",
    ]


def test_prices_are_what_their_cells_show():
    assert [entry.facts["price"] for entry in read_venue(INPUTS / "number-formats").lexicon] == ["£3", "£2.68", "£1.50"]


def test_a_workbook_from_libreoffice_reads_as_it_shows():
    venue = read_venue(INPUTS / "libreoffice-ods")
    assert [answer.text for answer in own_answers(venue)] == ["A swim is £5.20.", "It is free."]
    assert [hours.place for hours in venue.hours] == ["Gym", "Gym", "Pool", "Gym"]  # a filter hides the third
    assert "SECRET" not in repr(venue)
    twin = read_venue(INPUTS / "libreoffice-xlsx")
    assert (twin.answers, twin.hours, twin.events) == (venue.answers, venue.hours, ())
    # An ods holds LibreOffice's own text for each number, so it checks how the xlsx's formats are read.
    assert [ours for ours, theirs in zip(twin.lexicon, venue.lexicon, strict=True) if ours != theirs] == [
        entry for entry in twin.lexicon if entry.facts == {"price": "yes"}
    ]


NOTICE = [["id", "answer", "questions", "until"], ["shut", "We are shut.", "Why?", "1 May 2027"]]
IN_DOUBT = {
    "D2 is struck out": lambda sheet: setattr(sheet["D2"], "font", Font(strike=True)),
    "D2 is in a hidden column": lambda sheet: setattr(sheet.column_dimensions["D"], "hidden", True),
    "D2 is the same colour": lambda sheet: setattr(sheet["D2"], "font", Font(color=Color(theme=0))),
    "B2 is the same colour": lambda sheet: setattr(sheet["B2"], "fill", PatternFill("solid", fgColor="000000")),
    "B2 is hidden by its format": lambda sheet: setattr(sheet["B2"], "number_format", ";;;"),
    "may strike out or hide B2": lambda sheet: sheet.conditional_formatting.add(
        "B2:B9", FormulaRule(["E2"], font=Font(strike=True))
    ),
}


@pytest.mark.parametrize("cause", IN_DOUBT)
def test_a_cell_that_is_unseen_in_a_row_that_is_seen_stops_the_build(tmp_path, cause):
    book = write_xlsx(tmp_path, answers=NOTICE)
    (tmp_path / "answers.csv").unlink()
    IN_DOUBT[cause](book["answers"])
    book.save(tmp_path / "venue.xlsx")
    assert any(line.startswith("error: venue.xlsx, sheet answers") and cause in line for line in report(tmp_path))


def test_a_filter_brings_back_only_the_rows_that_it_hides(tmp_path):
    book = write_xlsx(tmp_path, hours=HOURS)
    sheet = book["hours"]
    sheet.row_dimensions[2].hidden = sheet.row_dimensions[3].hidden = True
    sheet.auto_filter.ref = "A1:D3"
    sheet.auto_filter.add_filter_column(1, ["Mon"])
    book.save(tmp_path / "venue.xlsx")
    assert [hours.days for hours in read_venue(tmp_path).hours] == [(1,)]
    sheet.auto_filter.filterColumn = [FilterColumn(1, top10=Top10(val=1))]
    book.save(tmp_path / "venue.xlsx")
    assert "clear the filter" in report(tmp_path)[0]


CODE_PARTS = [*'0#?,.;%/ 8"\\_*@[]-£', "E+", "General", "[<1]", "[Red]", "[$€-407]", "[m]", "ss", "dddd"]


@seed(1)
@given(st.floats() | st.integers(-(10**20), 10**20) | st.text(), st.lists(st.sampled_from(CODE_PARTS)).map("".join))
def test_any_format_gives_text(value, code):
    assert isinstance(shown(value, code), str)


@seed(1)
@given(st.integers(0, 10**9))
def test_half_a_penny_rounds_up(pence):
    pounds, rest = divmod(pence + 1, 100)
    assert shown((pence + 0.5) / 100, '"£"#,##0.00') == f"£{pounds:,}.{rest:02}"
