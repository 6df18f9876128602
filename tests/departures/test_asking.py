"""The questions are model-written. Unless a test says otherwise, it is 14:10 on a Monday."""

import re

import pytest

from support.conversation import moment
from support.travel import BUS_ANSWERS, MONDAY, Place

TABLE = """route,to,departs,days,via
42,Town Centre,every 30 minutes from 06:05 to 22:35,daily,Mill Lane
7,Railway Station,hourly from 07:20 to 19:20,Mon-Sat,
X5,Millbrook,08:50 12:50 14:50 18:50,Mon-Fri,Mill Lane; Police Station
N1,Town Centre,23:45; 00:45,Fri,
"""


@pytest.fixture(scope="module")
def stop(tmp_path_factory):
    lexicon = "kind,name,also_called\ndestination,Town Centre,the shops\n"
    return Place(tmp_path_factory.mktemp("stop") / "venue", answers=BUS_ANSWERS, departures=TABLE, lexicon=lexicon)


def first_time(reply):
    found = re.search(r"(?:(tomorrow|on \w+)[\w ]*? )?at (\d\d:\d\d)", reply.text)
    return found and " ".join(filter(None, found.groups()))


@pytest.mark.parametrize(
    ("turns", "time"),
    [
        ("When's the next bus?", "14:20"),
        ("when is the forty two due", "14:35"),
        ("next x five", "14:50"),
        ("When's the next bus to Mill Lane?", "14:35"),
        ("next bus to the shops", "14:35"),
        ("next bus to the train station", "14:20"),
        ("when's the next milbrook bus", "14:50"),
        ("When is the last bus?", "22:35"),
        ("last 7 today", "19:20"),
        ("when is the last bus on Friday", "on Saturday 00:45"),
        ("When is the first bus?", "tomorrow 06:05"),
        ("first bus on Saturday", "on Saturday 06:05"),
        ("is there a bus after six", "18:05"),
        ("bus after six tomorrow morning", "tomorrow 06:05"),
        ("any buses after half past six", "18:35"),
        ("bus after six thirty five", "18:50"),
        ("a bus at quarter to five", "17:05"),
        ("bus after 9am", "tomorrow 09:05"),
        ("is there a bus at 1pm", "tomorrow 13:05"),
        ("do buses run on bank holidays|the 3rd of May", "on Monday 06:05"),
        ("is there a 7 after 1800", "18:20"),
        ("last bus to Millbrook before 6pm", "14:50"),
        ("a bus between 5 and 6", "17:05"),
        ("is there a bus in an hour", "15:20"),
        ("buses tomorrow afternoon", "tomorrow 12:05"),
        ("does the X5 run on Sunday", "on Monday 08:50"),
        ("next bus|and the one after that?", "14:35"),
        ("next 42|and the one after that?|and the next one?", "15:35"),
        ("next 42|and the last?|and the one before that", "22:05"),
        ("last bus|and to Millbrook?|what about tomorrow?", "tomorrow 18:50"),
        ("next bus to Millbrook|when's the next bus?", "14:20"),
        ("next bus to the station|the police station", "14:50"),
    ],
)
def test_the_first_time_is_the_one_asked_for(stop, turns, time):
    reply = stop.reply(*turns.split("|"))
    assert (reply.id, first_time(reply)) == ("bus", time)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("next bus to the airport", 'No bus in my timetable goes to "airport".'),
        ("next bus to Millbrook airport", 'goes to "Millbrook airport".'),
        ("next 7 to Millbrook", 'The 7 does not go to "Millbrook"'),
        ("when is the next 42A", 'there is no "42A"'),
        ("when is the next number forty seven bus", 'there is no "47"'),
        ("when is the next train", "I have no train times"),
        ("next bus from Millbrook", "only the departures from here"),
    ],
)
def test_what_the_timetable_lacks_gets_no_time(stop, question, said):
    reply = stop.reply(question)
    assert (reply.outcome, first_time(reply)) == ("unknown", None)
    assert said in reply.text


@pytest.mark.parametrize("question", ["how much is the bus", "can I take my dog on the bus", "where is the bus stop"])
def test_other_questions_about_buses_are_not_taken_for_times(stop, question):
    assert stop.reply(question).id is None


def test_a_bus_that_has_left_is_never_offered(stop):
    assert first_time(stop.reply("next bus", at="2027-01-04T14:20:01")) == "14:35"
    assert stop.reply("last bus", at="2027-01-04T23:00").text == (
        "The last one has gone. It left at 22:35. The next bus is the 42 to Town Centre. It leaves tomorrow at 06:05."
    )


def test_just_after_midnight_the_last_bus_is_still_last_nights(stop):
    assert first_time(stop.reply("last bus", at="2027-01-09T00:10")) == "00:45"


def test_a_typed_time_is_what_the_clock_shows_when_it_changes(stop):
    assert first_time(stop.reply("next bus", at="2027-03-28T00:30")) == "06:05"
    assert first_time(stop.reply("next bus", at="2027-10-31T00:30")) == "06:05"


def test_a_holiday_of_which_the_table_says_nothing_is_pointed_out(stop):
    assert "public holiday" in stop.reply("first bus on Christmas Day").text


def test_with_no_clock_there_is_no_time_and_no_board(stop):
    assert first_time(stop.reply("next bus", at=None)) is None
    assert stop.stages.answerer.board(None).departures == ()


def test_the_board_lists_what_leaves_next(stop):
    rows = stop.stages.answerer.board(moment(MONDAY)).departures
    assert [(row.time, row.route) for row in rows[:3]] == [("14:20", "7"), ("14:35", "42"), ("14:50", "X5")]
    assert {row.route for row in stop.reply("next 7").board.departures} == {"7"}


def test_each_next_question_is_understood(stop):
    offered = stop.reply("next 7").next_questions
    assert [first_time(stop.reply("next 7", one)) for one in offered] == ["15:20", "19:20", "tomorrow 07:20"]
