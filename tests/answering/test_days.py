from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.answering.lookups.periods import resolve
from foyer.core.venue import Entry, Settings, Venue
from foyer.language.loading import load
from foyer.understanding.reader import Reader
from support.english import ENGLISH

MONTHS, WEEKDAYS = ENGLISH.calendar.month_names, ENGLISH.calendar.weekday_names
VENUE = Venue(Settings(), (), (), (Entry("place", "Room 2/3"),))


def period_of(question, today, tag="en-GB"):
    day = Reader(VENUE, load(tag)).read(question).day
    return day and resolve(day.expression, today)


WEDNESDAY = date(2027, 3, 3)


@pytest.mark.parametrize(
    ("said", "first", "count"),
    [
        ("today's", "2027-03-03", 1),
        ("tonight", "2027-03-03", 1),
        ("this afternoon", "2027-03-03", 1),
        ("tomorrow evening", "2027-03-04", 1),
        ("the day after tomorrow", "2027-03-05", 1),
        ("on Wednesday", "2027-03-03", 1),
        ("next Wednesday", "2027-03-10", 1),
        ("on Sundays", "2027-03-07", 1),
        ("Friday next week", "2027-03-12", 1),
        ("Saturday or Sunday", "2027-03-06", 2),
        ("Friday to Monday", "2027-03-05", 4),
        ("this weekend", "2027-03-06", 2),
        ("this week", "2027-03-03", 5),
        ("next week", "2027-03-08", 7),
        ("in three days", "2027-03-06", 1),
        ("on the 6th of March", "2027-03-06", 1),
        ("on Monday the twenty-second", "2027-03-22", 1),
        ("on March 2nd", "2028-03-02", 1),
        ("on the 29th of February", "2028-02-29", 1),
        ("on 21 May 2029", "2029-05-21", 1),
        ("in April", "2027-04-01", 30),
        ("on New Year's Day", "2028-01-01", 1),
        ("over Easter", "2027-03-26", 4),
    ],
)
def test_the_day_is_found(said, first, count):
    days = period_of(f"Are you open {said}?", WEDNESDAY).days
    assert (days[0].isoformat(), len(days)) == (first, count)


@pytest.mark.parametrize("said", ["Good morning, are you open?", "What's on the second floor?", "Which one may I use?"])
def test_other_words_name_no_day(said):
    assert period_of(said, WEDNESDAY) is None


@pytest.mark.parametrize(
    ("said", "month_first", "day"),
    [
        ("25/12", False, "2027-12-25"),
        ("25/12", True, "2027-12-25"),
        ("12/25", False, "2027-12-25"),
        ("6/4", False, "2027-04-06"),
        ("6/4", True, "2027-06-04"),
        ("06.04.28", False, "2028-04-06"),
        ("6-4-2028", True, "2028-06-04"),
        ("2027-04-06", True, "2027-04-06"),
        *((said, False, None) for said in ("24/7", "9.30", "9-5", "40/40", "0/0")),
    ],
)
def test_a_date_in_figures_is_read_in_the_venues_order(said, month_first, day):
    period = period_of(f"Are you open {said}?", WEDNESDAY, "en-US" if month_first else "en-GB")
    assert (period and period.days[0].isoformat()) == day


todays = st.dates(date(2020, 1, 1), date(2090, 1, 1))


@given(todays, st.integers(0, 364), st.sampled_from(["the {0}th of {1}", "{0} {1}", "{1} {0}", "{1} the {0}th"]))
def test_any_date_in_the_coming_year_is_found(today, ahead, form):
    day = today + timedelta(days=ahead)
    assert period_of("open on " + form.format(day.day, MONTHS[day.month - 1]), today).days == (day,)


@given(
    todays,
    st.lists(
        st.sampled_from([*WEEKDAYS[4:], *MONTHS[1:5], "next", "this", "the", "to", "in", "week", "weekend", "31st"])
    ),
)
def test_any_jumble_names_days_in_order_or_none(today, said):
    period = period_of(" ".join(said), today)
    assert period is None or (period.days and list(period.days) == sorted(period.days) and period.days[0] >= today)


@pytest.mark.parametrize(
    "said",
    ["on 31 February", "on 31/2", "today and on the 9th of May", "the Friday before Easter", "every other Monday"],
)
def test_a_day_that_is_half_read_is_unclear(said):
    assert Reader(VENUE, ENGLISH).read(f"Are you open {said}?").day.expression.form == "unclear"


def test_a_recognisers_spelling_is_read():
    assert period_of("Will you be open to-morrow?", WEDNESDAY).days == (date(2027, 3, 4),)


def test_figures_in_a_name_are_no_date():
    assert period_of("What's on in room 2/3?", WEDNESDAY) is None
