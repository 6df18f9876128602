import re
from collections import Counter
from datetime import date, datetime, timedelta

import openpyxl
import pytest

from foyer.core.templates import placeholders
from foyer.core.venue import is_builtin
from foyer_tools.cli import main
from foyer_tools.starter import write_starter
from foyer_tools.starter.workbook import workbook_bytes
from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.layouts import LAYOUTS
from support.venues import own_answers, report, write_venue


@pytest.fixture
def starter(tmp_path):
    assert main(["new", str(tmp_path / "venue")]) == 0
    return tmp_path / "venue"


def test_the_starter_is_whole_and_uses_every_feature(starter):
    venue = read_venue(starter)
    answers, examples = own_answers(venue), Counter(example.id for example in venue.examples)
    assert report(starter) == []
    assert len({answer.id for answer in answers}) >= 60
    assert all(examples[answer.id] >= 8 for answer in answers)
    assert all(answer.topic for answer in answers) and examples[None]
    forms = {placeholder.form for answer in answers for placeholder in placeholders(answer.text)}
    assert forms >= {"name", "fact", "time", "date", "hours", "events", "departures", "list", "asked", "kiosk"}
    assert venue.paths and "Knitting Circle" in {event.title for event in venue.events}
    for feature in ("child_text", "show", "starts", "expires", "kiosk"):
        assert any(getattr(answer, feature) for answer in answers)


@pytest.mark.parametrize("today", [date(2027, 1, 2), date(2027, 12, 26), date(2028, 2, 29)])
def test_the_starter_is_current_on_the_day_that_it_is_written(tmp_path, today):
    write_starter(tmp_path, today=today)
    venue, noon = read_venue(tmp_path), datetime(today.year, today.month, today.day, 12)
    assert {row.id for row in venue.answers if row.starts and row.starts <= noon < row.expires} == {"news", "weather"}
    assert {event.starts.date() for event in venue.events} >= {today + timedelta(days) for days in range(180)}


def test_the_workbook_is_the_same_venue_with_a_note_on_each_column(starter, tmp_path):
    assert main(["new", "--xlsx", str(tmp_path / "book")]) == 0
    assert read_venue(tmp_path / "book") == read_venue(starter)
    book = openpyxl.load_workbook(tmp_path / "book/venue.xlsx")
    assert book.sheetnames == list(LAYOUTS)
    assert all(cell.comment.text for sheet in book for cell in sheet[1])


def test_text_is_never_written_as_a_formula(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(workbook_bytes({"answers": [["id"], ["=1+1"]]}))
    assert openpyxl.load_workbook(tmp_path / "book.xlsx")["answers"]["A2"].data_type == "s"


def test_a_blank_workbook_needs_one_row(tmp_path):
    assert main(["new", "--blank", "--xlsx", str(tmp_path)]) == 0
    assert report(tmp_path) == ["error: venue.xlsx, sheet answers: has no answers yet; add one below the headings"]
    book = openpyxl.load_workbook(tmp_path / "venue.xlsx")
    book["answers"].append(["wifi", "It is free.", "Is there wifi?"])
    book.save(tmp_path / "venue.xlsx")
    assert report(tmp_path) == []


def test_every_setting_that_a_blank_venue_offers_can_be_switched_on(tmp_path):
    assert main(["new", "--blank", str(tmp_path)]) == 0
    with (tmp_path / "answers.csv").open("a") as file:
        file.write("wifi,It is free.,Is there wifi?\n")
    offered = tmp_path / "venue.toml"
    offered.write_text(re.sub(r"(?m)^# (?!logo)(\w+ = )", r"\1", offered.read_text()))
    settings = read_venue(tmp_path).settings
    assert (settings.help_place, settings.emergency_number) == ("the front desk", "999")


def test_a_blank_venue_of_csv_files_needs_one_row(tmp_path):
    assert main(["new", "--blank", str(tmp_path)]) == 0
    with (tmp_path / "answers.csv").open("a") as file:
        file.write("wifi,It is free.,Is there wifi?\n")
    assert report(tmp_path) == []


@pytest.mark.parametrize("target", [".", "answers.csv"])
def test_new_overwrites_nothing(tmp_path, target):
    (tmp_path / "answers.csv").write_text("mine")
    assert main(["new", str(tmp_path / target)]) == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_inventions_left_in_a_renamed_venue_are_listed(starter):
    for name, old, new in [("venue.toml", "Alderwick Community", "Our"), ("answers.csv", "Join the network", "Use")]:
        (starter / name).write_bytes((starter / name).read_bytes().replace(old.encode(), new.encode()))
    (starter / "media/logo.svg").write_text("<svg/>")
    lines = report(starter)
    assert all(line.startswith("warning") and "starter's invention" in line for line in lines)
    files = {line.split()[1].rstrip(",:") for line in lines}
    assert files >= {"answers.csv", "lexicon.csv", "hours.csv", "events.csv", "venue.toml", "documents/history.md"}
    assert "media/logo.svg" not in files


def test_every_venue_inherits_small_talk_and_emergencies(tmp_path):
    venue = read_venue(write_venue(tmp_path, venue='agent_name = "Ada"'))
    answers, examples = {row.id: row for row in venue.answers}, Counter(example.id for example in venue.examples)
    assert all(count >= 8 for answer_id, count in examples.items() if is_builtin(answer_id or ""))
    assert "Ada" in answers["foyer.who"].text
    for name in ("foyer.fire", "foyer.injury", "foyer.lost_child"):
        assert answers[name].mood == "urgent" and "staff at once" in answers[name].text and examples[name] >= 20


@pytest.mark.parametrize(("setting", "said"), [("false", "don't keep the sound"), ("true", "a recording")])
def test_the_answer_on_privacy_follows_the_setting(tmp_path, setting, said):
    venue = read_venue(write_venue(tmp_path, venue=f"record_sound = {setting}"))
    assert said in next(answer.text for answer in venue.answers if answer.id == "foyer.privacy")


def test_the_venues_own_answers_win(tmp_path):
    answers = "id,answer,questions\nwelcome,Welcome!,Good Morning!\nfoyer.fire,Meet on the green.,\n"
    venue = read_venue(write_venue(tmp_path, answers=answers))
    assert [example.id for example in venue.examples if "good morning" in example.text.lower()] == ["welcome"]
    assert [(row.text, row.mood) for row in venue.answers if row.id == "foyer.fire"] == [
        ("Meet on the green.", "urgent")
    ]
    assert any(example.id == "foyer.fire" for example in venue.examples)
