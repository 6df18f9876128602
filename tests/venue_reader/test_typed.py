from contextlib import suppress
from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.typed_dates import read_days, read_moment, read_time
from support.venues import report, write_venue

DAYS = {
    (0, 1, 2, 3, 4): ["Mon-Fri", "weekdays", "Monday to Friday", "MON – FRI", "Mo-Fr", "M-F", "Mon. thru Fri."],
    (0, 2, 3): ["Mon, Wed & Thurs", "Mondays and Weds-Thu", "mon wed thu", "Mon/Wed/Thu", "Mon-Thu except Tues"],
    (0, 4, 5, 6): ["Fri-Mon", "weekends, Mon, Fri"],
    (0, 1, 2, 3, 4, 5, 6): ["daily", "Every day", "Mon-Sun", "7 days a week"],
    (5,): ["Saturdays only", "every Sat"],
}
TIMES = {
    time(9): ["9", "9am", "9 A.M.", "09:00", "9:00:00", "0900", "9h", "9 o'clock", "0.375"],
    time(9, 30): ["9.30", "9.3", "9,30", "9h30", "930", "9:30 AM"],
    time(14, 40): ["2.40pm", "14:40", "14.4", "02:40:00 PM", "1440 hrs"],
    time(12): ["noon", "Midday", "12pm", "12 noon", "12:00", "12"],
    time(0): ["midnight", "12am", "24:00", "00:00", "12 midnight"],
}


@pytest.mark.parametrize(("text", "days"), [(text, days) for days, texts in DAYS.items() for text in texts])
def test_days(text, days):
    assert read_days(text) == days


@pytest.mark.parametrize(("text", "clock"), [(text, clock) for clock, texts in TIMES.items() for text in texts])
def test_times(text, clock):
    assert read_time(text).time == clock


@pytest.mark.parametrize("text", ["T", "S-S", "bank holidays", "Mon-", "first Monday", "25 December", "Mon except Mon"])
def test_what_is_not_days(text):
    with pytest.raises(ValueError, match="day"):
        read_days(text)


@pytest.mark.parametrize("text", ["25:00", "9:75", "17.5", "14am", "dusk", "24:30"])
def test_what_is_not_a_time(text):
    with pytest.raises(ValueError, match="not a time"):
        read_time(text)


@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2050, 1, 1)).map(lambda at: at.replace(second=0, microsecond=0)),
    st.sampled_from(
        ["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A %d %B %Y", "%d/%m/%Y", "%d.%m.%y", "%Y%m%d"]
    ),
    st.sampled_from(["", " %H:%M", ", %H:%M:%S", " at %I.%M%p", " %I:%M %p", " %H.%M"]),
)
def test_dates_with_and_without_times(at, date_format, time_format):
    moment = read_moment(at.strftime(date_format + time_format), True, None)
    assert moment.day == at.date()
    assert (moment.clock and moment.clock.time) == (at.time() if time_format else None)


@pytest.mark.parametrize("text", ["3rd April 2027", "Sat 03/04/2027", "3 of Apr 2027", "46480"])
def test_dates_that_need_no_setting(text):
    assert read_moment(text, None, None).day == date(2027, 4, 3)


@pytest.mark.parametrize("text", ["25 December", "March 2027", "31/02/2027", "Friday", "Mon 3 April 2027", "2027"])
def test_what_is_not_a_date(text):
    with pytest.raises(ValueError, match="date"):
        read_moment(text, True, None)


@given(
    st.lists(st.sampled_from([*"0129:./-+ tz,", "2027", "am", "mon", "mar", "noon", "99999999999", "²"])).map("".join)
)
def test_anything_typed_is_read_or_refused_in_plain_words(text):
    for reader in (read_days, read_time, lambda text: read_moment(text, None, None)):
        with suppress(ValueError):
            assert reader(text)


def notice(tmp_path, first, last, **files):
    return write_venue(tmp_path, answers=f"id,answer,questions,from,until\na,Shut.,Why?,{first},{last}\n", **files)


@pytest.mark.parametrize(
    ("last", "setting", "starts"),
    [
        ("14/04/2027", "", datetime(2027, 4, 3)),
        ("04/14/2027", "", datetime(2027, 3, 4)),
        ("05/06/2027", "Month first", datetime(2027, 3, 4)),
    ],
)
def test_another_date_or_a_setting_says_which_is_the_month(tmp_path, last, setting, starts):
    notice(tmp_path, "03/04/2027", last, venue=f'timezone = "UTC"\ndate_order = "{setting}"')
    assert read_venue(tmp_path).answers[0].starts == starts


def test_dates_that_disagree_settle_nothing(tmp_path):
    notice(tmp_path, "03/04/2027", "14/04/2027", events="title,starts\nFair,04/15/2027")
    [line] = report(tmp_path)
    assert "could be day or month first" in line


@pytest.mark.parametrize(
    ("until", "expires"),
    [
        ("2027-03-14", datetime(2027, 3, 15)),
        ("2027-03-14 00:00:00", datetime(2027, 3, 15)),
        ("14 March 2027 midnight", datetime(2027, 3, 15)),
        ("14 March 2027 5pm", datetime(2027, 3, 14, 17)),
        ("2027-07-01T12:00Z", datetime(2027, 7, 1, 13)),
    ],
)
def test_when_a_notice_expires(tmp_path, until, expires):
    assert read_venue(notice(tmp_path, "", until)).answers[0].expires == expires


@pytest.mark.parametrize(
    ("cells", "times"),
    [
        ("Closed,", (None, None)),
        (",", (None, None)),
        ("24 hours,", (time(0), time(0))),
        ("9am - 5pm,", (time(9), time(17))),
        ("18:00,2:00", (time(18), time(2))),
        ("11:00,01:00", (time(11), time(1))),
        ("09:00,5am", (time(9), time(5))),
        ("22:00,06:00", (time(22), time(6))),
        ("9,11", (time(9), time(11))),
    ],
)
def test_hours(tmp_path, cells, times):
    [hours] = read_venue(write_venue(tmp_path, hours=f"days,opens,closes\nMon,{cells}")).hours
    assert (hours.opens, hours.closes) == times


@pytest.mark.parametrize("cells", ["9,5", "9am,5:30", "09:00,05:00", "2:00,5pm"])
def test_an_afternoon_typed_without_pm_is_not_taken_for_the_night(tmp_path, cells):
    [line] = report(write_venue(tmp_path, hours=f"days,opens,closes\nMon,{cells}"))
    assert line.startswith("error: hours.csv, row 2") and "am or pm" in line


def test_events(tmp_path):
    events = (
        "title,starts,ends,repeats,until\nFair,6 Mar 2027,8 Mar 2027,,\nDance,6 Mar 2027 9pm,1am,,\n"
        "Yoga,20 Mar 2027 10:00,11:00,Weekly,3 Apr 2027\n"
    )
    fair, dance, *yoga = read_venue(write_venue(tmp_path, events=events)).events
    assert (fair.all_day, fair.starts, fair.ends) == (True, datetime(2027, 3, 6), datetime(2027, 3, 9))
    assert (dance.all_day, dance.ends) == (False, datetime(2027, 3, 7, 1))
    assert [event.ends for event in yoga] == [datetime(2027, 3, 20, 11) + timedelta(weeks=week) for week in range(3)]


@pytest.mark.parametrize("cells", ["7-9pm,", "6.30,10pm", "8 to midnight,", "9,1am", "7-9,"])
def test_an_evening_is_not_taken_to_start_in_the_morning(tmp_path, cells):
    [line] = report(write_venue(tmp_path, hours=f"days,opens,closes\nMon,{cells}"))
    assert line.startswith("error: hours.csv, row 2: opens") and "am or pm" in line


@pytest.mark.parametrize(("cells", "opens"), [("9-5pm,", 9), ("7:00,21:00", 7), ("7am-9pm,", 7), ("07:00,9pm", 7)])
def test_a_range_that_can_mean_only_the_morning(tmp_path, cells, opens):
    assert read_venue(write_venue(tmp_path, hours=f"days,opens,closes\nMon,{cells}")).hours[0].opens == time(opens)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("5 March 2027 8:00,10pm", "am or pm"),
        ("2027-03-05 09:00,11pm", "am or pm"),
        ("5 March 2027 8:00,", "am or pm"),
        ("5 March 2027 10:00-11:00,", "two times"),
    ],
)
def test_an_event_whose_start_is_in_doubt(tmp_path, cells, cause):
    [line] = report(write_venue(tmp_path, events=f"title,starts,ends\nQuiz,{cells}"))
    assert line.startswith("error: events.csv, row 2: starts") and cause in line


@pytest.mark.parametrize("name", ["hours (1)", "hours - Copy", "new_hours"])
def test_a_second_copy_of_a_table_is_named(tmp_path, name):
    hours = "days,opens\nMon,9am-5pm"
    assert report(write_venue(tmp_path, hours=hours, **{name: hours})) == [
        f"warning: {name}.csv: is not read, since hours is in hours.csv; keep one of the two"
    ]
