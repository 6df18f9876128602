import random
import re
from datetime import datetime
from itertools import islice

import msgspec
import pytest
import time_machine

from foyer.answering.lookups.events import occurrences
from foyer.core.venue import Event, Settings, Venue
from foyer.language.loading import language_of
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader import read_venue, review_venue
from foyer_tools.venue_reader.calendars import read_calendars
from foyer_tools.venue_reader.calendars.wording import description_of, place_of, title_of
from foyer_tools.venue_reader.places import Places
from support.calendars import calendar, entry, falling, starts, with_calendar
from support.venues import report

START = "DTSTART:20270301T180000"
WEEKLY = ("SUMMARY:Yoga", START, "RRULE:FREQ=WEEKLY;COUNT=4")


def outlook_zone(name, standard, summer, autumn, spring):
    return (
        f"BEGIN:VTIMEZONE\nTZID:{name}\n"
        f"BEGIN:STANDARD\nDTSTART:16010101T020000\nTZOFFSETFROM:{summer}\nTZOFFSETTO:{standard}\n"
        f"RRULE:FREQ=YEARLY;INTERVAL=1;{autumn}\nEND:STANDARD\n"
        f"BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETFROM:{standard}\nTZOFFSETTO:{summer}\n"
        f"RRULE:FREQ=YEARLY;INTERVAL=1;{spring}\nEND:DAYLIGHT\nEND:VTIMEZONE"
    )


@pytest.mark.parametrize(
    "zone",
    [
        *("America/New_York", "Eastern Standard Time", "/mozilla.org/20050126_1/America/New_York"),
        *("Customized Time Zone", "(UTC-05:00) Eastern Time (US & Canada)"),
    ],
)
def test_a_series_keeps_to_the_clock_of_its_own_zone(tmp_path, zone):
    defined = outlook_zone(zone, "-0500", "-0400", "BYDAY=1SU;BYMONTH=11", "BYDAY=2SU;BYMONTH=3")
    series = entry("SUMMARY:Talk", f'DTSTART;TZID="{zone}":20270308T090000', "RRULE:FREQ=WEEKLY;COUNT=4")
    with_calendar(tmp_path, calendar(series, defined))
    assert starts(tmp_path) == ["03-08 14:00", "03-15 13:00", "03-22 13:00", "03-29 14:00"]


def test_an_event_is_read_whole_and_survives_a_bundle(tmp_path):
    lines = ("SUMMARY;LANGUAGE=en-gb:Café quiz\\, round 2", "LOCATION:the hall; Microsoft Teams Meeting")
    alarm = "BEGIN:VALARM\nDESCRIPTION:Reminder\nEND:VALARM"
    quiz = entry(alarm, *lines, "DTSTART:20270701T180000Z", "DURATION:PT2H", "DESCRIPTION:Teams of six.\\n\\nMore.")
    content = calendar(quiz, entry(*WEEKLY, "EXDATE:20270308T180000", uid="two")).encode()
    content = content.replace(b"\xc3\xa9", b"\xc3\r\n \xa9")  # folded inside a letter
    venue = read_venue(with_calendar(tmp_path, content, lexicon="kind,name,also_called\nplace,Main Hall,hall\n"))
    when = datetime(2027, 7, 1, 19), datetime(2027, 7, 1, 21)
    assert venue.events[0] == Event("Café quiz, round 2", *when, "Main Hall", "Teams of six.")
    assert msgspec.json.decode(msgspec.json.encode(venue), type=Venue) == venue


@pytest.mark.parametrize(
    ("lines", "days"),
    [
        (["DTSTART;VALUE=DATE:20270701"], 1),
        (["DTSTART;VALUE=DATE:20270701", "DTEND;VALUE=DATE:20270704"], 3),
        (["DTSTART;TZID=Asia/Tokyo:20270701T000000", "DURATION:P2D", "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"], 2),
    ],
)
def test_all_day_events_keep_their_days(tmp_path, lines, days):
    (fair,) = falling(with_calendar(tmp_path, calendar(entry("SUMMARY:Fair", *lines))))
    assert (fair.all_day, fair.starts, fair.ends) == (True, datetime(2027, 7, 1), datetime(2027, 7, 1 + days))


def test_a_moved_date_keeps_the_words_that_outlook_leaves_out(tmp_path):
    moved = entry("RECURRENCE-ID:20270308T180000Z", "DTSTART:20270309T100000")
    cancelled = entry("RECURRENCE-ID:20270315T180000Z", "SUMMARY:Canceled: Yoga", "DTSTART:20270315T180000")
    with_calendar(tmp_path, calendar(moved, entry(*WEEKLY, "LOCATION:Gym"), cancelled))
    assert starts(tmp_path) == ["03-01 18:00", "03-09 10:00", "03-22 18:00"]
    assert {(event.title, event.place) for event in falling(tmp_path)} == {("Yoga", "Gym")}


def test_the_newest_copy_of_an_event_counts_across_files(tmp_path):
    with_calendar(tmp_path, calendar(entry("SUMMARY:Quiz", "SEQUENCE:2", "DTSTART:20270302T200000")), "a.ics")
    with_calendar(tmp_path, calendar(entry("SUMMARY:Quiz", "SEQUENCE:1", START)), "b.ICS")
    assert starts(tmp_path) == ["03-02 20:00"]
    with_calendar(tmp_path, calendar("METHOD:CANCEL", entry("SUMMARY:Quiz", "SEQUENCE:3", START)), "c.ics")
    assert starts(tmp_path) == []


def test_events_that_merely_share_a_uid_are_all_kept(tmp_path):
    quiz = entry("SUMMARY:Quiz", START)
    with_calendar(tmp_path, calendar(quiz, entry("SUMMARY:Talk", "DTSTART:20270302T200000"), quiz))
    assert [event.title for event in falling(tmp_path)] == ["Quiz", "Talk"]


SECOND = "RECURRENCE-ID:20270308T180000"
HIDDEN = ("SUMMARY:Secret", "LOCATION:Secret", "DESCRIPTION:Secret", "DTSTART:20270308T180000")


@pytest.mark.parametrize(
    ("entries", "shown"),
    [
        *(([entry(*HIDDEN, mark)], 0) for mark in ("CLASS:PRIVATE", "class:Confidential", "CLASS;X=1:X-STAFF")),
        ([entry(*HIDDEN, "CLASS:PUBLIC", "CLASS:PRIVATE")], 0),
        ([entry(*HIDDEN, "CLASS:PRIVATE", "RRULE:FREQ=SECONDLY", "DTEND:Secret")], 0),
        ([entry(*WEEKLY), entry(*HIDDEN, SECOND, "CLASS:PRIVATE")], 3),
        ([entry(*WEEKLY), entry(SECOND, "CLASS:PRIVATE"), entry(*HIDDEN, SECOND, "SEQUENCE:1")], 3),
        ([entry(*WEEKLY), entry(*HIDDEN, SECOND.replace(":", ";RANGE=THISANDFUTURE:"), "CLASS:PRIVATE")], 1),
        ([entry(*HIDDEN, "RRULE:FREQ=DAILY", "CLASS:PRIVATE"), entry(*HIDDEN, SECOND)], 0),
        ([entry(*HIDDEN, "CLASS:PRIVATE"), entry(*HIDDEN, "SEQUENCE:4")], 0),
        ([entry(*WEEKLY, "ORGANIZER;CN=Secret:mailto:secret@example.org", "ATTENDEE;CN=Secret:mailto:a@b.c")], 4),
    ],
)
def test_nothing_private_is_kept_or_reported(tmp_path, entries, shown):
    with_calendar(tmp_path, calendar(*entries))
    assert len(falling(tmp_path)) == shown
    assert "secret" not in f"{review_venue(tmp_path)[0].events} {report(tmp_path)}".lower()


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Bring a mat\nAll levels", "Bring a mat. All levels"),
        ("<p>Tea &amp; <b>cake</b>.</p><br>More", "Tea & cake."),
        ("Free. Book at https://example.org/x today.", "Free."),
        ("Bring a mat.\n________________\nMicrosoft Teams\nPasscode: 1234", "Bring a mat."),
        ("-::~:~::~:~:~:~::-\nJoin with Google Meet", ""),
        ("Booked by\nA Name\nname@example.org", ""),
        ("Short. " + "Long " * 100, "Short."),
    ],
)
def test_only_the_opening_of_a_description_is_kept(written, kept):
    assert description_of(written) == kept


def test_placeholders_and_links_are_neither_titles_nor_places():
    assert not any(map(title_of, ("Busy", "Private Appointment", "", "CANCELLED - Yoga", "Yoga (cancelled)")))
    assert title_of("Cancelled Stamps of the World") and title_of("Free Play")
    assert place_of("https://example.org/j/1?pwd=x") == ""


def test_the_past_is_judged_by_the_date_of_the_export(tmp_path):
    stamp = "DTSTAMP:20260601T000000Z"
    old = entry(stamp, "SUMMARY:Old", "DTSTART:20200101T100000", "RRULE:FREQ=DAILY;COUNT=900", uid="old")
    with_calendar(tmp_path, calendar(old, entry(stamp, "SUMMARY:New", "DTSTART:20260610T100000")))
    for today in (datetime(2026, 6, 2), datetime(2030, 1, 1)):
        with time_machine.travel(today):
            assert [event.title for event in read_venue(tmp_path).events] == ["New"]


def many(count, *lines):
    return calendar(*(entry("SUMMARY:Yoga", START, *lines, uid=number) for number in range(count)))


NEVER = "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"
REFUSED = {
    "event 1: `Yoga` repeats more often than once a day": many(1, "RRULE:FREQ=SECONDLY"),
    "has a repeat that cannot be read": many(1, "RRULE:FREQ=DAILY;INTERVAL=0"),
    "limit of 10,000 times": many(1, "RRULE:FREQ=DAILY;COUNT=999999999"),
    "limit of 5,000 years": many(900, NEVER),
    "repeating pass the limit of 1,000": many(1001, "RRULE:FREQ=WEEKLY"),
    "limit of 20,000 events": many(20_001),
    "limit of 100,000 exceptions": many(1, "EXDATE:" + "20270301," * 100_000),
    "limit of 1,000,000 lines": calendar("X\n" * 1_000_000),
    "`Mars`, which is not known": many(1, "DTEND;TZID=Mars:20270301T190000"),
    "`99991231T235959Z` where a date should be": many(1, "DTEND:99991231T235959Z"),
    "ends before it starts": many(1, "DURATION:-PT1H"),
    "is cut short": many(1).partition("END:VEVENT")[0],
    "is not a calendar": "<html>Sign in</html>",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_calendar_is_refused_by_name(tmp_path, cause):
    (line,) = report(with_calendar(tmp_path, REFUSED[cause]))
    assert line.startswith("error: calendars/hall.ics") and cause in line


def test_rules_that_never_fall_end(tmp_path):
    zone = outlook_zone("Odd", "+0000", "+0100", "BYMONTH=2;BYMONTHDAY=30", "FREQ=SECONDLY")
    assert starts(with_calendar(tmp_path, calendar(zone, entry("SUMMARY:Yoga", START, NEVER)))) == ["03-01 18:00"]


def test_a_damaged_calendar_gives_events_or_problems_and_never_a_crash(tmp_path):
    zone = outlook_zone("Own", "-0500", "-0400", "BYDAY=1SU;BYMONTH=11", "BYDAY=2SU;BYMONTH=3")
    rule = "RRULE:FREQ=MONTHLY;BYDAY=MO;BYSETPOS=1;INTERVAL=2;COUNT=9;UNTIL=20290101T000000Z"
    dates = ("EXDATE:20270503T180000", "RDATE:20270309T100000/20270309T110000", "DURATION:PT1H")
    series = entry("SUMMARY:Yoga", "DTSTART;TZID=Own:20270301T180000", rule, *dates)
    later = entry("RECURRENCE-ID;RANGE=THISANDFUTURE:20270705T180000", "DTSTART:20270706", "DTEND:20270707")
    pieces, chance = re.split(r"(\w+)", calendar(zone, series, later)), random.Random(19)
    odd = ["", "0", "-1", "9" * 30, "16000101", "49991231T235959Z", "120000", "P9999999999W", '"', "5L", "²", "a,b"]
    places = Places([], "", language_of(Settings()).text, Problems())
    for _ in range(150):
        damaged = pieces.copy()
        for at in chance.sample(range(1, len(pieces), 2), 2):
            damaged[at] = chance.choice(chance.choice([odd, pieces[1::2]]))
        with_calendar(tmp_path, "".join(damaged))
        events = read_calendars(tmp_path, Settings(timezone="Europe/London"), places, [], problems := Problems())
        assert events or problems.count
        assert all(event.title for event in islice(occurrences(events, datetime(2027, 1, 1), datetime.max), 9))


def test_a_calendar_that_gives_nothing_is_pointed_out(tmp_path):
    with_calendar(tmp_path, calendar(entry("SUMMARY:Busy", START)))
    (tmp_path / "calendars" / "export.zip").touch()
    (tmp_path / "stray.ics").touch()
    assert [line.split(": ")[1] for line in report(tmp_path)] == [
        "calendars/export.zip",
        "calendars/hall.ics",
        "stray.ics",
    ]
