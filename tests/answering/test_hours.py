from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foyer.answering.clock import local_time
from foyer.answering.lookups.timetable import Timetable
from foyer.core.venue import Example, Hours
from support.conversation import BATHS, EVERY_DAY, WEEKDAYS, Visitor, answerer_of, hours, moment

USUAL_WEEK = "Monday to Friday, 09:00 to 21:00. Saturday, 09:00 to 14:40. Closed on Sunday."


@pytest.mark.parametrize(
    ("at", "question", "text"),
    [
        ("03-06T10:00", "When do you close today?", "We're open now. We close at 14:40."),
        ("03-06T14:40", "Are you open?", "We're closed now. We open again on Monday at 09:00."),
        ("03-07T10:00", "Are you open?", "We're closed now. We open again on Monday at 09:00."),
        ("03-07T10:00", "When do you close?", "We're closed now. We open again on Monday from 09:00 to 21:00."),
        ("03-06T08:00", "Are you open?", "We're closed now. Today's hours are 09:00 to 14:40."),
        ("03-06T10:00", "When do you open?", "We're open now. Today's hours are 09:00 to 14:40."),
        ("03-06T10:00", "What are your hours?", f"We're open now. Here are the usual hours. {USUAL_WEEK}"),
        ("03-06T10:00", "Open tomorrow?", "We're closed on Sunday. We open again on Monday at 09:00."),
        ("03-05T10:00", "And at the weekend?", "We're open on Saturday from 09:00 to 14:40. We're closed on Sunday."),
        ("03-01T10:00", "On the 13th of March?", "We're open on Saturday 13 March from 09:00 to 14:40."),
        ("03-01T10:00", "Open on 13/3?", "We're open on Saturday 13 March from 09:00 to 14:40."),
        ("03-06T10:00", "Next week?", f"Here are the hours for the week from Monday 8 March. {USUAL_WEEK}"),
        # A lunch break.
        (
            "03-08T12:00",
            "Is the café open?",
            "The Café is open now. It closes at 12:30. It opens again from 13:30 to 17:00.",
        ),
        ("03-08T13:00", "Is the café open?", "The Café is closed now. It opens again from 13:30 to 17:00."),
        # Past midnight.
        ("03-06T23:00", "Is the bar open?", "The Bar is open now. It closes at 02:00."),
        ("03-07T01:00", "Is the bar open?", "The Bar is open now. It closes at 02:00."),
        (
            "03-06T01:00",
            "Is the bar open?",
            "The Bar is open now. It closes at 02:00. It opens again from 20:00 to 02:00.",
        ),
        ("03-05T01:00", "Is the bar open?", "The Bar is closed now. Today's hours are 20:00 to 02:00."),
        # Summer hours, and a holiday within them.
        ("08-29T17:00", "Are you open?", "We're open now. We close at 18:00."),
        ("08-29T17:00", "Tomorrow?", "We're closed on Monday 30 August. We open again on Tuesday at 10:00."),
        (
            "08-30T10:00",
            "Is the café open?",
            "The Café is usually open today from 09:00 to 12:30 and 13:30 to 17:00. "
            "Our own hours are different that day, so please check with staff.",
        ),
        ("08-27T21:00", "Is the bar open?", "The Bar is open now. It closes at 02:00."),
        (
            "03-06T10:00",
            "Are you open on Good Friday?",
            "We're usually open on Friday 26 March from 09:00 to 21:00. "
            "I have no special hours listed, so please check with staff.",
        ),
        (
            "03-06T10:00",
            "And on bank holidays?",
            "Here are the special hours. From 1 August to 31 August 2027: 10:00 to 18:00. On 30 August 2027: closed.",
        ),
    ],
)
def test_hours_are_told(baths, at, question, text):
    reply = Visitor(baths, f"2027-{at}").asks(question, "open")
    assert (reply.outcome, reply.text) == ("answered", text)
    assert reply.table.rows


def test_with_no_clock_it_gives_the_week_and_claims_nothing_about_now(baths):
    reply = Visitor(baths, at=None).asks("Are you open now?", "open")
    assert reply.text == f"Here are the usual hours. {USUAL_WEEK} The hours differ on some dates."
    assert reply.table.rows[0] == ("Monday", "09:00 to 21:00")
    assert reply.table.rows[-1] == ("On 30 August 2027", "Closed")


def test_a_place_with_no_hours_does_not_get_the_venues(baths):
    reply = Visitor(baths).asks("When does the sauna close?", "open")
    assert (reply.outcome, reply.text) == (
        "unknown",
        "Sorry, I don't know the opening hours of the Sauna. Please ask a member of staff.",
    )


def test_an_example_may_ask_for_the_venues_hours_and_they_are_said_to_be_those(baths_with):
    visitor = Visitor(baths_with(examples=(Example("When does the sauna close?", "open"),)))
    assert visitor.asks("Is the sauna open?", "open").text.startswith("I have no separate hours for the Sauna, so here")
    assert visitor.asks("Is the gym open?", "open").outcome == "unknown"


def test_outside_the_only_dates_given_the_hours_are_unknown(baths_with):
    bundle = baths_with(hours=(hours(None, WEEKDAYS, "10:00-16:00", "2027-04-01", "2027-10-31"),))
    reply = Visitor(bundle).asks("Are you open?", "open")
    assert reply.outcome == "unknown"
    assert "From 1 April to 31 October 2027: Monday to Friday, 10:00 to 16:00." in reply.text
    states = [answerer_of(bundle).is_open(moment(f"2027-{day}T12:00")) for day in ("03-31", "04-01", "04-03")]
    assert states == [None, True, False]


def test_a_venue_that_never_closes_says_so(baths_with):
    bundle = baths_with(hours=(hours(None, EVERY_DAY, "00:00-00:00"),))
    assert Visitor(bundle).asks("When do you close?", "open").text == "We're open now. We stay open day and night."


def test_only_places_have_hours(baths_with):
    visitor = Visitor(baths_with(hours=tuple(row for row in BATHS.hours if row.place)))
    assert visitor.asks("Are you open?", "open").text == "Which place? Café or Bar?"
    assert visitor.asks("the bar").text.startswith("The Bar is closed now.")


def test_is_open_follows_summer_time_and_needs_a_clock(baths):
    answerer = answerer_of(baths)
    assert answerer.is_open(datetime(2027, 3, 26, 8, 30, tzinfo=UTC)) is False
    assert answerer.is_open(datetime(2027, 3, 29, 8, 30, tzinfo=UTC)) is True
    assert answerer.is_open(None) is None


STEP = timedelta(minutes=30)
CLOCK_CHANGES = [
    ("Europe/London", date(2027, 3, 28)),
    ("Europe/London", date(2027, 10, 31)),
    ("America/New_York", date(2027, 11, 7)),
    ("America/Santiago", date(2027, 4, 4)),  # back across midnight
    ("America/Santiago", date(2027, 9, 5)),  # there is no midnight
    ("Australia/Lord_Howe", date(2027, 4, 4)),  # by half an hour
    ("Asia/Kolkata", date(2027, 12, 31)),  # none, but a new year
]
times_of_day = st.builds(time, st.integers(0, 3) | st.integers(0, 23), st.sampled_from([0, 30]))
weekdays = st.sets(st.integers(0, 6), min_size=1).map(lambda days: tuple(sorted(days))) | st.just(EVERY_DAY)


@st.composite
def timetables(draw):
    zone, change = draw(st.sampled_from(CLOCK_CHANGES))
    rows = []
    # Each range of dates has its own length, so that the shortest is never a tie.
    for length in [None, *draw(st.sets(st.integers(0, 4), max_size=2))]:
        first = None if length is None else change + timedelta(days=draw(st.integers(-3, 1)))
        last = first and first + timedelta(days=length)
        for _ in range(draw(st.integers(1, 3))):
            closed = draw(st.integers(0, 7)) == 7
            opens, closes = (None, None) if closed else (draw(times_of_day), draw(times_of_day))
            rows.append(Hours(None, draw(weekdays), opens, closes, first, last))
    return zone, change, rows


def open_half_hours(rows, first, last):
    """The oracle: walks through every row's hours, half an hour at a time."""
    open_at = set()
    for offset in range((last - first).days):
        day = first + timedelta(days=offset)
        todays = [row for row in rows if day.weekday() in row.days]
        dated = [row for row in todays if row.first_day and row.first_day <= day <= row.last_day]
        shortest = min((row.last_day - row.first_day for row in dated), default=None)
        chosen = [row for row in dated if row.last_day - row.first_day == shortest]
        chosen = chosen or [row for row in todays if not row.first_day]
        for row in chosen if all(row.opens is not None for row in chosen) else []:
            at = datetime.combine(day, row.opens)
            open_at.add(at)
            while (at := at + STEP).time() != row.closes:
                open_at.add(at)
    return open_at


@settings(max_examples=120)
@given(timetables())
def test_hours_agree_with_brute_force_across_midnight_and_clock_changes(drawn):
    zone, change, rows = drawn
    timetable = Timetable(rows)
    open_at = open_half_hours(rows, change - timedelta(days=4), change + timedelta(days=20))
    reached = datetime.min
    for step in range(-72, 72):
        instant = datetime.combine(change, time(), UTC) + step * STEP
        reached = max(reached, instant.astimezone(ZoneInfo(zone)).replace(tzinfo=None))
        now = local_time(instant, zone).reached
        until = timetable.open_until(now)
        assert (until is not None) == (reached in open_at), instant
        ahead = (reached + later * STEP for later in range(8 * 48))
        change_of_state = next((at for at in ahead if (at in open_at) != (reached in open_at)), None)
        if change_of_state:
            assert (until or timetable.next_opening(now)) == change_of_state, instant


def test_the_repeated_hour_shows_the_true_time_but_reopens_nothing(baths_with):
    bundle = baths_with(hours=(hours(None, (5,), "20:00-01:30"),))
    states = [answerer_of(bundle).is_open(datetime(2027, 10, 31, hour, 15, tzinfo=UTC)) for hour in (0, 1)]
    assert states == [True, False]
    assert local_time(datetime(2027, 10, 31, 1, 15, tzinfo=UTC), "Europe/London").shown.time() == time(1, 15)
