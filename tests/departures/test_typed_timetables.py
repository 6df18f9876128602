from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine

from foyer.answering.lookups.schedule import Schedule
from foyer_tools.venue_reader import read_venue
from support.travel import BUS_ANSWERS
from support.venues import report, write_venue

LONDON = ZoneInfo("Europe/London")
MONDAY, SATURDAY, EASTER_MONDAY = date(2027, 1, 4), date(2027, 1, 9), date(2027, 3, 29)


@pytest.fixture(autouse=True)
def in_2027():
    with time_machine.travel(date(2027, 1, 2)):
        yield


def written(folder, table, settings=""):
    return write_venue(folder, answers=BUS_ANSWERS, departures=table, venue=f'timezone = "Europe/London"\n{settings}')


def times(folder, table, day=MONDAY, settings=""):
    schedule = Schedule(read_venue(written(folder, table, settings)).feeds, LONDON)
    found = schedule.of(range(len(schedule.lines))).on(day, most=99)
    return " ".join(f"{datetime.fromtimestamp(one.instant, LONDON):%H:%M}" for one in found)


@pytest.mark.parametrize(
    ("departs", "meant"),
    [
        ("6:05", "06:05"),
        ("6.05am, 7:35 AM and 1:05pm", "06:05 07:35 13:05"),
        ("0605 0635\n1705", "06:05 06:35 17:05"),
        ("every 20 minutes from 7 to 8", "07:00 07:20 07:40 08:00"),
        ("every 4 hours from 7 to 19", "07:00 11:00 15:00 19:00"),
        ("07:00-08:00, every 30 min", "07:00 07:30 08:00"),
        ("half-hourly between 11am and noon", "11:00 11:30 12:00"),
        ("06:10, 07:00 then every 45 mins until 08:40", "06:10 07:00 07:45 08:30"),
        ("at 05 and 35 past each hour from 9am to 10:30am", "09:05 09:35 10:05"),
        ("hourly at :20 from 07:00 to 09:00", "07:20 08:20"),
        ("every hour from 23:30 to 01:30", "23:30 00:30 01:30"),
        ("23:50, 00:20, 24:50", "23:50 00:20 00:50"),
    ],
)
def test_times_are_read_as_people_write_them(tmp_path, departs, meant):
    assert times(tmp_path, f'route,to,departs\n4,Town,"{departs}"\n') == meant


@pytest.mark.parametrize(
    "table",
    [
        "route,to,days,trip 1,trip 2,trip 3\n4,Town,weekdays,07:00,07:30,08:00\n",
        "route,to,days,1,2,3,4\n4,Town,weekdays,07:00,-,07:30,08:00\n",
        "route,to,days,departs,,\n4,Town,weekdays,07:00,07:30,08:00\n",
        "route,to,days,departs\n4,Town,weekdays,07:00,07:30,08:00\n",
        "route,to,days,time,time,time\n4,Town,weekdays,07:00,07:30,08:00\n",
        "route,to,Mon-Fri,Saturday\n4,Town,07:00 07:30 08:00,no service\n",
        "route,destination,first,last,every,days\n4,Town,07:00,08:00,30,Mon-Fri\n",
        "route,to,from,until,every,days\n4,Town,07:00,08:00,30 minutes,Mon-Fri\n",
        "route,to,departs,days\n4,Town,07:00,Mon-Fri\n,,07:30,\n,,08:00,\n",
        "route,to,departs,days,arrives,fare\n4,Town,07:00 07:30 08:00,Mon-Fri,09:00,2.50\n",
    ],
)
def test_a_table_may_have_any_usual_shape(tmp_path, table):
    assert (times(tmp_path, table), times(tmp_path, table, SATURDAY)) == ("07:00 07:30 08:00", "")


def test_a_printed_timetable_gives_each_trip_its_own_calls(tmp_path):
    table = """route,days,stop,1,2,3
4,daily,Depot,06:50,07:20,07:50
,,Library,07:00,07:30,08:00
,,Market,07:10,|,
,,Station,07:20,07:45,
"""
    assert times(tmp_path, table, settings='stops = ["Library"]') == "07:00 07:30"
    assert [line.calls for line in read_venue(tmp_path).feeds[0].lines] == [("Market", "Station"), ("Station",)]
    assert "name yours in venue.toml" in report(written(tmp_path, table))[0]


@pytest.mark.parametrize(
    ("rows", "on_easter_monday"),
    [
        ("07:00,Mon-Fri except bank holidays,,,\n4,Town,09:00,daily,,,", "09:00"),
        ("07:00,Mon-Sat,,,\n4,Town,09:00,Sundays and public holidays,,,", "09:00"),
        ("07:00,Mon-Fri,,,26 March 2027 to 29 March 2027", ""),
        ("07:00,Mon-Fri,,,\n,,no service,,2027-03-29,2027-03-29,", ""),
        ("07:00,Mon-Fri,,2027-03-28,\n4,Town,09:00,29 March 2027,,,", "09:00"),
    ],
)
def test_holidays_and_dates_are_obeyed(tmp_path, rows, on_easter_monday):
    table = f"route,to,departs,days,from,until,except\n4,Town,{rows}\n"
    assert times(tmp_path, table, EASTER_MONDAY) == on_easter_monday
    assert times(tmp_path, table).startswith("07:00")


def test_a_venue_can_say_whose_holidays_it_keeps(tmp_path):
    table = "route,to,departs,days\n4,Town,07:00,weekdays except holidays\n"
    assert times(tmp_path, table, EASTER_MONDAY, 'holidays = "GB-SCT"') == "07:00"


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("every 20 minutes from 9 to 5,daily", "could be am or pm"),
        ("11:30 12:30 1:30,daily", "has 1:30, which could be am or pm"),
        ("every 20 minutes,daily", "does not say how often, from when and until when"),
        ("every 0 minutes from 07:00 to 09:00,daily", "is not a timetable that could run"),
        ("07:00 school days only,daily", "is not understood from `school`"),
        ("07:61,daily", "is not a time"),
        ("07:00,school holidays", "is not days of the week"),
        (",daily", "has no time"),
    ],
)
def test_what_is_unclear_is_refused_by_row(tmp_path, cells, said):
    (error,) = report(written(tmp_path, f"route,to,departs,days\n4,Town,{cells}\n"))
    assert error.startswith("error: departures.csv, row 2: ") and said in error
