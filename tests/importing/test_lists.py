import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from foyer.core.errors import FoyerError
from support.conversation import Visitor, bundle_of

FLOORS = {
    "Café": {"floor": "the ground floor"},
    "Lost Property": {"floor": "the ground floor"},
    "Reading Room": {"floor": "the first floor"},
}


def test_a_table_of_departments_becomes_the_lexicon_with_an_answer_for_each_column(imported, samples):
    result = imported(samples / "hospital.csv")
    assert result.facts == {
        "Cardiology": {"floor": "floor 2", "phone": "01632 960101"},
        "X-ray": {"floor": "the ground floor", "phone": "01632 960102"},
        "Ear, Nose and Throat": {"floor": "the 1st floor"},
        "Toilets": {"floor": "the ground floor; floor 2"},
    }
    assert result.venue.lexicon[1].also_called == ("radiology", "imaging")
    assert {id: answer.text for id, answer in result.answers.items()} == {
        "where": "You'll find {place} on {place.floor}.",
        "phone": "The phone number for {place} is {place.phone}.",
        "on_floor": "On {asked floor}: {list place by floor}.",
    }
    assert result.unplaced == ["St Anne's Hospital: who is where", "moving in May"]


@pytest.mark.parametrize(
    ("table", "answers"),
    [
        ("Shop,Floor\nBooks,Mezzanine (by stairs)\nToys,2", {"where": "{place}. Floor: {place.floor}."}),
        ("Room,Seats\nHall,150\nStudio,20", {"seats": "{place}. Seats: {place.seats}."}),
        ("Service,Hours\nPost Office,9-5\nBank,mornings", {"opening_times": "{place}. Hours: {place.opening_times}."}),
        (
            "Name,Map,Cost {£}\nGym,B4,3",
            {"listed_map": "{place}. Map: {place.listed_map}.", "cost": "{place}. Cost (£): {place.cost}."},
        ),
        (
            "Tutor,Building,Room\nDr Vale,East Wing,12\nDr Moss,Old Block,",
            {"where": "{place}. {place.building}.", "room": "{place}. Room: {place.room}."},
        ),
    ],
)
def test_a_cell_that_no_sentence_is_sure_to_fit_is_said_after_its_own_heading(imported, table, answers):
    assert {id: answer.text for id, answer in imported(csv=table).answers.items()} == answers


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("md", "# Floor guide\n## Ground floor\n- Café\n- Lost Property\n## First floor\n- Reading Room"),
        ("md", "Ground floor:\n- Café\n- Lost Property\n\nFirst floor:\n- Reading Room"),
        ("html", "<p><b>Ground Floor</b><br>Café<br>Lost Property</p><p><b>First Floor</b><br>Reading Room</p>"),
        ("txt", "GROUND FLOOR\nCafé\nLost Property\n\nFIRST FLOOR\nReading Room"),
        ("txt", "Ground floor\n------------\n* Café\n* Lost Property\n\nFirst floor\n-----------\n* Reading Room"),
        ("txt", "Ground floor: Café, Lost Property\nFirst floor: Reading Room"),
        ("txt", "Department     Floor\nCafé           Ground\nLost Property  Ground\nReading Room   First"),
        ("csv", "Ground floor\nCafé\nLost Property\nFirst floor\nReading Room"),
        ("csv", "Ground floor,First floor\nCafé,Reading Room\nLost Property,"),
        ("csv", "Floor,Rooms\nGround,Café; Lost Property\nFirst,Reading Room"),
        ("csv", "Café,Ground floor\nLost Property,Ground floor\nReading Room,First floor"),
    ],
)
def test_names_under_floors_are_on_those_floors(imported, suffix, content):
    result = imported(**{suffix: content})
    assert result.facts == FLOORS
    assert result.pairs == {}


@pytest.mark.parametrize("suffix", ["docx", "pdf"])
def test_so_they_are_in_what_libreoffice_saves(imported, libreoffice, tmp_path, suffix):
    layouts = {
        "bullets": "<h2>Ground floor</h2><ul><li>Café<li>Lost Property</ul><h2>First floor</h2><ul><li>Reading Room",
        "lines": "<p><b>Ground floor</b><p>Café<p>Lost Property<p><b>First floor</b><p>Reading Room",
    }
    pages = [tmp_path / f"{name}.html" for name in layouts]
    for page in pages:
        page.write_text(f'<html><meta charset="utf-8"><body>{layouts[page.stem]}</body></html>', encoding="utf-8")
    saved = libreoffice(suffix, *pages)
    assert [imported(path).facts for path in saved] == [FLOORS, FLOORS]


def test_what_follows_a_name_is_kept_for_what_it_is(imported):
    result = imported(
        md="## East Wing\n### Level 1\n- X-ray (also known as radiology) – 01632 960102\n- Café (closed on Mondays)\n"
        "## West Wing\n- Chapel, room 4\n## Parking\nThere are forty spaces."
    )
    assert result.facts == {
        "X-ray": {"building": "East Wing", "floor": "level 1", "phone": "01632 960102"},
        "Café": {"building": "East Wing", "floor": "level 1", "about": "closed on Mondays"},
        "Chapel": {"building": "West Wing", "room": "room 4"},
    }
    assert [entry.also_called for entry in result.venue.lexicon] == [("radiology",), (), ()]
    assert result.pairs == {"Parking": "There are forty spaces."}


def test_an_empty_cell_is_not_filled_from_the_row_above(imported):
    assert imported(csv="Department,Floor\nHousing,1\nPlanning,").facts["Planning"] == {}


def test_two_lists_are_joined_and_a_disagreement_is_reported(imported):
    result = imported(
        csv="Department,Floor\nHousing,1\nPlanning,2", tsv="Name\tFloor\tExt\nhousing\t\t21\nPlanning\t3\t"
    )
    assert result.facts == {"Housing": {"floor": "floor 1", "extension": "21"}, "Planning": {"floor": "floor 2"}}
    assert result.unplaced == ["Planning, floor 3"]


def test_a_workbooks_sheets_give_topics_floors_and_nothing_hidden(imported, tmp_path):
    book = Workbook()
    sheets = {
        "Tickets": [["Question", "Answer", "Owner"], ["Is it free?", "Entry is £4.", "Sam"], ["Any offers?", "SECRET"]],
        "Access": [
            ["Our FAQ"],
            ["Is there a ramp?", "At the side door."],
            ["Hearing"],
            ["Is there a loop?", "At the desk."],
        ],
        "Guide": [["Room", "Phone"], ["Ground floor"], ["Café", "201"], ["Level 2"], ["Archive", "202"]],
        "Drafts": [["Is there a bar?", "SECRET"]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["Tickets"]["B3"].font, book["Drafts"].sheet_state = Font(strike=True), "hidden"
    book.save(tmp_path / "faq.xlsx")
    result = imported(tmp_path / "faq.xlsx")
    assert result.topics == {
        "Is it free?": "Tickets",
        "Is there a ramp?": "Access",
        "Is there a loop?": "Hearing",
    }
    assert result.facts == {
        "Café": {"floor": "the ground floor", "phone": "201"},
        "Archive": {"floor": "level 2", "phone": "202"},
    }
    assert result.unplaced == ["Sam", "Any offers?"]
    assert "SECRET" not in str(result.report)


def test_a_floor_that_is_an_answer_names_no_place(imported):
    result = imported(
        md="## Where is the lift?\nGround floor\n\nTurn left\n## Where is the cot?\nFirst floor\n\nAsk first"
    )
    assert result.facts == {}
    assert result.pairs["Where is the cot?"] == "First floor. Ask first."


def test_days_are_not_places(imported):
    with pytest.raises(FoyerError, match="nor a list of departments"):
        imported(csv="Day,Hours\nMonday,9-5\nTuesday,9-5")


def test_a_row_marked_as_a_draft_is_left_out(imported):
    result = imported(
        csv="Question,Answer,Status\nIs it free?,It is £2.,Live\nA bar?,From June.,Draft",
        tsv="Ward\tFloor\tStatus\nElm\t1\t\nOak\t2\tobsolete",
    )
    assert (list(result.pairs), list(result.facts)) == (["Is it free?"], ["Elm"])


@pytest.mark.parametrize(
    ("question", "answer_id", "reply"),
    [
        ("Where is the heart clinic?", "where", "You'll find Cardiology on floor 2."),
        ("Where is the loo?", "where", "You'll find Toilets on the ground floor; floor 2."),
        ("How do I ring radiology?", "phone", "The phone number for X-ray is 01632 960102."),
        ("What is on the second floor?", "on_floor", "On floor 2: Cardiology and Toilets."),
        ("What is on the ground floor?", "on_floor", "On the ground floor: X-ray and Toilets."),
    ],
)
def test_the_kiosk_fills_the_answers_from_the_list(imported, samples, tmp_path, question, answer_id, reply):
    visitor = Visitor(bundle_of(imported(samples / "hospital.csv").venue, tmp_path / "bundle"))
    assert visitor.asks(question, answer_id).text == reply


def test_a_cell_that_is_a_sentence_gets_one_full_stop(imported, tmp_path):
    venue = imported(csv="Ward,Floor,Directions\nElm,1,Follow the red line.\nOak,2,Past the shop").venue
    visitor = Visitor(bundle_of(venue, tmp_path / "bundle"))
    assert visitor.asks("Where is Elm?", "where").text == "You'll find Elm on floor 1. Follow the red line."
    assert visitor.asks("Where is Oak?", "where").text == "You'll find Oak on floor 2. Past the shop."
