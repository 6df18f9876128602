import csv
import io
import shutil
import tempfile
from datetime import datetime, time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foyer.core.venue import Entry, Hours
from foyer_tools.cli import main
from foyer_tools.venue_reader import read_venue
from support.venues import INPUTS, own_answers, own_examples, report, write_venue

CLEAN = read_venue(INPUTS / "clean")


def test_the_clean_venue_is_read_exactly():
    answers = {answer.id: answer for answer in CLEAN.answers}
    assert answers["price"].text == "A swim costs £4.50, or £2 for under-16s."
    assert (answers["slide"].starts, answers["slide"].expires) == (datetime(2027, 3, 1), datetime(2027, 3, 15))
    assert CLEAN.lexicon[1] == Entry("place", "Sauna", ("steam room",), "", {"room": "12", "phone": "01632960124"})
    assert CLEAN.lexicon[0].also_called == ("coffee shop", "canteen")
    assert CLEAN.hours == (Hours(None, (0, 1, 2, 3, 4), time(9), time(21)), Hours(None, (5,), time(9), time(14, 40)))
    assert (CLEAN.events[0].starts, CLEAN.events[0].ends) == (datetime(2027, 3, 6, 10), datetime(2027, 3, 6, 11))
    assert ("What’s on today?", "events") in own_examples(CLEAN)


@pytest.mark.parametrize("name", ["byte-order-mark", "windows-semicolons", "title-and-gaps", "typed-times", "workbook"])
def test_each_way_of_saving_gives_the_clean_venue(name):
    assert read_venue(INPUTS / name) == CLEAN
    assert report(INPUTS / name) == []


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("bad-column", "answers.csv, row 1: `untill` is not a column of answers; did you mean `until`?"),
        ("bad-date", "answers.csv, row 7: from `03/04/2027` could be day or month first"),
        ("bad-id", "questions.csv, row 3: no answer has the id `prices`; did you mean `price`?"),
        ("bad-fact", "answers.csv, row 3: `{place.floor}`: no `place` has a fact called `floor`"),
    ],
)
def test_check_names_the_file_the_row_and_the_cause(name, said, capsys):
    assert main(["check", str(INPUTS / name)]) == 1
    assert said in capsys.readouterr().out


@settings(max_examples=40)
@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    heading=st.sampled_from([str, str.upper, lambda text: f" {text.replace('_', ' ').title()} "]),
    flags=st.sets(st.sampled_from(["sep", "title", "gaps", "reversed", "margin", "padded", "capital name"])),
)
def test_any_mix_of_habits_gives_the_clean_venue(separator, encoding, ending, quoting, heading, flags):
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(INPUTS / "clean/venue.toml", scratch)
        for path in (INPUTS / "clean").glob("*.csv"):
            headings, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8")))
            rows = [list(map(heading, headings)), *rows]
            rows = [row[::-1] if "reversed" in flags else row for row in rows]
            rows = [[f" {cell}\xa0" for cell in row] if "padded" in flags else row for row in rows]
            rows = [["", *row, ""] if "margin" in flags else row for row in rows]
            rows = [each for row in rows for each in ([row, [], [""] * 3] if "gaps" in flags else [row])]
            text = io.StringIO()
            text.write(f"sep={separator}\n" if "sep" in flags else "")
            writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
            writer.writerows([["Our baths; answers, 2027"]] * ("title" in flags) + rows)
            name = path.name.upper() if "capital name" in flags else path.name
            Path(scratch, name).write_bytes(text.getvalue().replace("\n", ending).encode(encoding))
        assert read_venue(Path(scratch)) == CLEAN


@pytest.mark.parametrize("text", ["CAFÉ €5", "£½", "Zoë — 20°C"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_short_file_is_not_misread(tmp_path, text, encoding):
    venue = read_venue(write_venue(tmp_path, lexicon=f"kind,name,sign\nplace,A,{text}".encode(encoding)))
    assert venue.lexicon[0].facts == {"sign": text}


def test_utf8_that_looks_unlikely_is_still_utf8(tmp_path):
    sign = "兜钙差疗" * 3
    write_venue(tmp_path, lexicon=f"kind,name,sign\nplace,Main Hall,{sign}\nplace,Library,Books and more books")
    assert read_venue(tmp_path).lexicon[0].facts == {"sign": sign}


def test_spaces_around_quotes_and_protected_zeros(tmp_path):
    lexicon = 'kind, name, about, phone\nplace, Gym, "Big, and ""new""" , ="01632"\nplace, Spa, n/a, \'01633\n'
    gym, spa = read_venue(write_venue(tmp_path, lexicon=lexicon)).lexicon
    assert (gym.facts, spa.facts) == ({"about": 'Big, and "new"', "phone": "01632"}, {"phone": "01633"})


@pytest.mark.parametrize("cell", ["One? Two?", "One?; Two?", "One? | Two?", '"- One?\n- Two?"', '"1. One?\n\n2. Two?"'])
def test_ways_of_listing_questions_in_a_cell(tmp_path, cell):
    venue = read_venue(write_venue(tmp_path, answers=f"id,answer,questions\na,Yes.,{cell}\n"))
    assert own_examples(venue) == [("One?", "a"), ("Two?", "a")]


def test_one_row_for_each_question(tmp_path):
    venue = read_venue(write_venue(tmp_path, answers="id,answer,questions\nA,Yes.,One\nA,Yes.,Two\na,,Three\n"))
    assert len(own_answers(venue)) == 1
    assert own_examples(venue) == [("One", "A"), ("Two", "A"), ("Three", "A")]


def test_ids_are_made_where_there_is_no_such_column(tmp_path):
    venue = read_venue(write_venue(tmp_path, answers="answer,questions\nYes.,Is it free?\nNo.,Can I park?\n"))
    assert [answer.id for answer in own_answers(venue)] == ["is_it_free", "can_i_park"]


def test_kinds_keep_their_spelling_and_match_in_any_case(tmp_path):
    write_venue(
        tmp_path,
        answers="id,answer,questions\norder,One {COFFEEDRINK} at {coffeedrink.Unit Price}.,A {CoffeeDrink} please\n",
        lexicon="kind,name,Unit price\ncoffeeDrink,latte,£3\nCoffeedrink,mocha,£4\n",
    )
    assert {entry.kind for entry in read_venue(tmp_path).lexicon} == {"coffeeDrink"}
    assert report(tmp_path) == []
