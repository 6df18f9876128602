import random
from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events
from dateutil.rrule import rrulestr

from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.typed_repeats import read_repeats
from support.calendars import calendar, entry, falling, starts, with_calendar
from support.conversation import BATHS, Visitor, bundle_of
from support.venues import report, write_venue

LONDON = ZoneInfo("Europe/London")
MONDAY = date(2027, 3, 1)


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        ("Daily", "03-01 03-02 03-03"),
        ("weekly", "03-01 03-08 03-15"),
        ("Every two weeks", "03-01 03-15 03-29"),
        ("fortnightly on Fridays", "03-05 03-19 04-02"),
        ("every other Tuesday", "03-02 03-16 03-30"),
        ("alternate Sundays", "03-07 03-21 04-04"),
        ("every other day", "03-01 03-03 03-05"),
        ("every 3 weeks", "03-01 03-22 04-12"),
        ("weekdays", "03-01 03-02 03-03 03-04 03-05 03-08"),
        ("every weekday", "03-01 03-02 03-03 03-04 03-05 03-08"),
        ("at weekends", "03-06 03-07 03-13"),
        ("Tue & Thu", "03-02 03-04 03-09"),
        ("every Wednesday and Friday", "03-03 03-05 03-10"),
        ("Weekly on Mon, Wed", "03-01 03-03 03-08"),
        ("Thu-Sat", "03-04 03-05 03-06 03-11"),
        ("every day except Tuesday", "03-01 03-03 03-04"),
        ("once a month", "03-01 04-01 05-01"),
        ("quarterly", "03-01 06-01 09-01"),
        ("annually", "03-01 03-01"),
        ("first Monday of the month", "03-01 04-05 05-03"),
        ("The 2nd Tuesday of each month.", "03-09 04-13 05-11"),
        ("monthly, on the last Friday", "03-26 04-30 05-28"),
        ("1st and 3rd Thursdays", "03-04 03-18 04-01"),
        ("first Monday and last Friday of every month", "03-01 03-26 04-05"),
        ("first Monday of every other month", "03-01 05-03 07-05"),
        ("second to last Sunday of the month", "03-21 04-18"),
        ("last day of the month", "03-31 04-30"),
        ("last working day of the month", "03-31 04-30 05-31 06-30 07-30"),
        ("15th of every month", "03-15 04-15"),
        ("second Sunday in May", "05-09 05-14"),
    ],
)
def test_repeats_are_read_as_people_type_them(typed, days):
    found = [f"{day:%m-%d}" for day in read_repeats(typed, MONDAY).days(MONDAY, 2028)]
    assert found[: len(days.split())] == days.split()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((typed, "two ways") for typed in ("biweekly", "twice a month", "every second Tuesday", "first weekend")),
        ("monthly on Mondays", "which of those days"),
        ("30th of February", "never falls"),
        *((typed, "not known") for typed in ("term time", "weekly except in August", "every", "Mondays in May")),
        *((typed, "not known") for typed in ("weekly except first Monday", "Mondays except the first")),
        ("ninth Monday", "not known"),
        ("9th Monday", "cannot be read"),
    ],
)
def test_a_repeat_that_is_unclear_is_refused(typed, cause):
    with pytest.raises(ValueError, match=cause):
        read_repeats(typed, MONDAY)


def test_a_typed_repeat_starts_on_the_first_day_that_fits_and_stops_at_until(tmp_path):
    events = "title,starts,ends,repeats,until\nClub,2 Mar 2027 7pm,9pm,first Monday of the month,3 May 2027\n"
    found = read_venue(write_venue(tmp_path, events=events)).events
    assert [event.ends for event in found] == [datetime(2027, 4, 5, 21), datetime(2027, 5, 3, 21)]


def test_until_without_repeats_is_an_error(tmp_path):
    write_venue(tmp_path, events="title,starts,until\nFair,2027-03-06,2027-03-08\n")
    assert "until is for an event that repeats" in report(tmp_path)[0]


def test_a_repeat_with_no_end_is_still_answered_after_decades(tmp_path):
    weekly = entry("SUMMARY:Choir", "DTSTART;TZID=Europe/London:20050104T190000", "RRULE:FREQ=WEEKLY")
    typed = "title,starts,repeats\nBook group,1 Mar 2027 6pm,first Monday of the month\n"
    events = read_venue(with_calendar(tmp_path, calendar(weekly), events=typed)).events
    bundle = bundle_of(replace(BATHS, events=(*BATHS.events, *events)), tmp_path / "bundle")
    reply = Visitor(bundle, at="2061-07-04T09:00").asks("What's on this week?", "events")
    assert "Book group, today at 18:00. Choir, on Tuesday at 19:00." in reply.text


def random_rule(chance):
    days = ",".join(chance.sample(["MO", "TU", "WE", "TH", "FR", "SA", "SU"], chance.randint(1, 3)))
    ranked = f"{chance.choice([1, 2, 3, 4, 5, -1, -2])}{days[:2]}"
    pattern = chance.choice(
        [
            *("DAILY", f"DAILY;BYDAY={days}", "WEEKLY", f"WEEKLY;BYDAY={days}", f"WEEKLY;BYDAY={days};WKST=SU"),
            *("MONTHLY", f"MONTHLY;BYDAY={ranked}", f"MONTHLY;BYMONTHDAY={chance.choice([1, 15, 31, -1])}"),
            *(f"MONTHLY;BYDAY={days};BYSETPOS={chance.choice([1, 3, -1])}", f"WEEKLY;BYMONTH=3,10;BYDAY={days}"),
            *("YEARLY", f"YEARLY;BYMONTH=3;BYDAY={ranked}", f"YEARLY;BYMONTH=11;BYDAY={days};BYSETPOS=2"),
        ]
    )
    return f"FREQ={pattern};INTERVAL={chance.choice([1, 1, 2, 3])}"


def random_series(chance, uid):
    rule, zone = random_rule(chance), chance.choice(["Europe/London", "America/New_York", "Australia/Sydney", None])
    start = datetime(2026, 1, 1, chance.randint(4, 22) if zone else 0) + timedelta(chance.randrange(500))
    start = rrulestr(rule, dtstart=start)[0]
    dates = rrulestr(rule, dtstart=start)[:8]
    length = timedelta(hours=1) if zone else timedelta(chance.randint(1, 3))

    def at(name, moment):
        return f"{name};TZID={zone}:{moment:%Y%m%dT%H%M%S}" if zone else f"{name};VALUE=DATE:{moment:%Y%m%d}"

    def timed(moment):
        return at("DTSTART", moment), at("DTEND", moment + length)

    rule += chance.choice(["", f";COUNT={chance.randint(8, 60)}", ";UNTIL=20280615" + "T120000Z" * bool(zone)])
    removed, moved, cancelled = chance.sample(dates, 3)
    entries = [entry(f"SUMMARY:{uid}", *timed(start), f"RRULE:{rule}", at("EXDATE", removed), uid=uid)]
    entries.append(entry(f"SUMMARY:{uid} moved", *timed(moved + timedelta(9)), at("RECURRENCE-ID", moved), uid=uid))
    entries.append(entry("STATUS:CANCELLED", *timed(cancelled), at("RECURRENCE-ID", cancelled), uid=uid))
    return entries


def test_random_calendars_agree_with_an_independent_library(tmp_path):
    chance = random.Random(19)
    content = calendar(*(one for number in range(60) for one in random_series(chance, f"Series {number}")))

    def local(moment):
        if isinstance(moment, datetime):
            return moment.astimezone(LONDON).replace(tzinfo=None)
        return datetime(moment.year, moment.month, moment.day)

    theirs = recurring_ical_events.of(icalendar.Calendar.from_ical(content)).between(2026, 2030)
    expected = {(str(one["SUMMARY"]), local(one.start), local(one.end)) for one in theirs if "STATUS" not in one}
    ours = [
        (one.title, one.starts, one.ends)
        for one in falling(with_calendar(tmp_path, content), "2027-01-01", "2029-06-01")
    ]
    assert sorted(ours) == sorted(one for one in expected if datetime(2027, 1, 1) <= one[1] < datetime(2029, 6, 1))
    assert len(ours) > 1000


def test_a_change_to_this_and_following_dates_moves_and_rewords_them(tmp_path):
    series = entry("SUMMARY:Yoga", "DTSTART:20270301T180000", "RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=4")
    later = entry("SUMMARY:Hot yoga", "RECURRENCE-ID;RANGE=THISANDFUTURE:20270315T180000", "DTSTART:20270316T190000")
    with_calendar(tmp_path, calendar(series, later))
    assert starts(tmp_path) == ["03-01 18:00", "03-08 18:00", "03-16 19:00", "03-23 19:00"]
    assert [event.title for event in falling(tmp_path)] == ["Yoga", "Yoga", "Hot yoga", "Hot yoga"]


def test_extra_dates_and_a_start_outside_the_rule_count_once(tmp_path):
    lines = ("DTSTART:20270302T180000", "RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=2", "RDATE:20270308T180000,20270310T090000")
    with_calendar(tmp_path, calendar(entry("SUMMARY:Yoga", *lines, "RDATE;VALUE=PERIOD:20270320T100000Z/PT3H")))
    assert starts(tmp_path) == ["03-02 18:00", "03-08 18:00", "03-10 09:00", "03-20 10:00"]
    assert falling(tmp_path)[-1].ends == datetime(2027, 3, 20, 13)
