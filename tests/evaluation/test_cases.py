from dataclasses import replace

import pytest

from foyer.core.errors import FoyerError
from foyer.core.venue import Answer, Entry, Settings, Venue
from foyer_tools.evaluation.cases import read_tests
from foyer_tools.tables.problems import Problems

VENUE = Venue(
    Settings(),
    (Answer("where", "The {place} is upstairs."), Answer("hours", "Nine to five."), Answer("foyer.help", "Ask me.")),
    (),
    (Entry("place", "Café", ("coffee shop",)), Entry("place", "Gym"), Entry("dayType", "Bank Holiday")),
)


def read(tmp_path, content):
    path, problems = tmp_path / "tests.csv", Problems()
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    cases = read_tests(path, VENUE, problems)
    return [(case.input, case.id, case.slots) for case in cases], problems.errors


@pytest.mark.parametrize(
    "content",
    [
        "input,id,slots\nwhere is the café,where,place=Café; dayType=Bank Holiday\ncheese,,\n",
        "\ufeffinput,id,slots,notes\r\nwhere is the café,Where,Place = cafe;daytype=bank holiday;,x\r\n\r\ncheese\r\n",
        b'Tests\nInput ;ID;Slots\nwhere is the caf\xe9;where;"place=coffee shop\ndayType=Bank Holiday"\ncheese;;\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    slots = {"place": "Café", "dayType": "Bank Holiday"}
    assert read(tmp_path, content) == ([("where is the café", "where", slots), ("cheese", None, {})], [])


def test_a_slot_named_in_another_language_is_wanted_by_its_plain_name(tmp_path):
    lexicon = (Entry("place", "Cafeteria", ("diner",), plain_name="Café"), *VENUE.lexicon[1:])
    edition = replace(VENUE, settings=Settings(languages=("en-US",)), lexicon=lexicon)
    (tmp_path / "tests.csv").write_text("input,id,slots\na,where,place=cafeteria\nb,where,place=Diner\n")
    cases = read_tests(tmp_path / "tests.csv", replace(VENUE, editions=(edition,)), Problems())
    assert [case.slots for case in cases] == [{"place": "Café"}] * 2


def test_a_workbook_is_refused_with_the_way_to_save_it(tmp_path):
    with pytest.raises(FoyerError, match="CSV UTF-8"):
        read_tests(tmp_path / "tests.xlsx", VENUE, Problems())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("where is it,wher,", "no answer has the id `wher`; did you mean `where`?"),
        ("help,foyer.help,", "is built in"),
        (",where,", "the input is empty"),
        ("where is it,where,Gym", "write slots as kind=name"),
        ("where is it,where,place=", "write slots as kind=name"),
        ("where is it,where,plaec=Gym", "no kind `plaec`; did you mean `place`?"),
        ("where is it,where,place=Pool", "no place called `Pool`"),
        ("where is it,where,place=Gym; place=Café", "labelled twice"),
        ("where is it,,place=Gym", "slots but no id"),
        ("where is it,where,,stray", "no heading"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_kept(tmp_path, row, cause):
    cases, errors = read(tmp_path, f"input,id,slots\nwhen do you open,hours,\n{row}\ncheese,,\n")
    assert [text for text, _, _ in cases] == ["when do you open", "cheese"]
    assert [error.place.row for error in errors] == [3]
    assert cause in errors[0].cause


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "no tests"), ("input,id\n", "no tests"), ("input\nhello\n", "`id` is missing"), ("input,id\na,b\n", "row 2")],
)
def test_a_file_with_nothing_to_score_is_refused(tmp_path, content, cause):
    with pytest.raises(FoyerError, match=cause):
        read(tmp_path, content)
