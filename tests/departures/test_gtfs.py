import random
import re
import zipfile
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from foyer.answering.lookups.schedule import Schedule
from foyer_tools.venue_reader import gtfs, read_venue
from support.travel import BUS_ANSWERS, Place, as_csv, write_feed
from support.venues import report, write_venue

CALENDAR = "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
STOP_TIMES = "trip_id,stop_sequence,stop_id,departure_time,pickup_type,drop_off_type\n"
FEED = {
    "agency": "agency_name,agency_timezone\nBuses,Europe/London\n",
    "stops": """stop_id,stop_name,parent_station,platform_code
H,Hospital,,
H1,Hospital Stand A,H,A
H2,Hospital Stand B,H,B
Y,York,,
N,New York Street,,
S,So. Market Station,,
M,Market,,
F,Far Away,,
""",
    "routes": "route_id,route_short_name,route_type\nr,9,3\n",
    "calendar": f"{CALENDAR}all,1,1,1,1,1,1,1,20270101,20271231\n",
    "trips": "trip_id,route_id,service_id\nt,r,all\nu,r,all\n",
}


def with_feed(folder, calls, stops='["Hospital"]', inside="", encoding="utf-8", **tables):
    write_feed(folder / "timetables/bus.zip", inside, encoding, **FEED | {"stop_times": STOP_TIMES + calls} | tables)
    return {"answers": BUS_ANSWERS, "venue": f'timezone = "Europe/London"\nstops = {stops}\n'}


@pytest.fixture
def place(tmp_path):
    return lambda *calls, **tables: Place(tmp_path / "v", **with_feed(tmp_path / "v", *calls, **tables))


def time_in(reply):
    return "".join(re.findall(r"(?:tomorrow )?at (?:about )?\d\d:\d\d", reply.text)[:1])


PLAIN = "t,1,H1,15:00:00,,\nt,2,M,15:10:00,,\n"


def test_a_station_stands_for_its_platforms_in_a_zip_with_a_folder_and_marks(place):
    reply = place(PLAIN, inside="feed/", encoding="utf-8-sig").reply("next bus")
    assert reply.text == "The next bus is the 9 to Market. It leaves at 15:00, from stop A."


@pytest.mark.parametrize(
    "other",
    [
        "u,1,M,14:20:00,,\nu,2,H2,14:30:00,,\n",  # it ends here
        "u,1,H2,14:30:00,1,\nu,2,M,14:40:00,,\n",  # it only sets down here
        "u,1,H2,14:30:00,,\nu,2,M,14:40:00,,1\nu,3,N,14:50:00,,\n",  # it only picks up there
        "u,10,H2,14:30:00,,\nu,11,N,14:40:00,,\nu,9,M,14:20:00,,\n",  # it has been there already
    ],
)
def test_only_a_trip_that_can_be_ridden_there_counts(place, other):
    assert time_in(place(PLAIN + other).reply("next bus to the market")) == "at 15:00"


def test_a_loop_leaves_once(place):
    replies = place("t,1,H1,15:00:00,,\nt,2,M,15:10:00,,\nt,3,H1,15:20:00,,\n").replies("next bus", "and after that?")
    assert list(map(time_in, replies)) == ["at 15:00", "tomorrow at 15:00"]


def test_a_blank_time_lies_between_its_neighbours(place):
    assert time_in(place("t,1,Y,15:00:00,,\nt,2,H1,,,\nt,3,M,15:20:00,,\n").reply("next bus")) == "at about 15:10"


def test_a_frequency_counts_from_the_start_of_the_trip_and_stops_short_of_its_end(place):
    frequencies = "trip_id,start_time,end_time,headway_secs,exact_times\nt,14:00:00,15:00:00,1200,1\n"
    stop = place("t,1,Y,06:00:00,,\nt,2,H1,06:07:00,,\nt,3,M,06:20:00,,\n", frequencies=frequencies)
    assert [time_in(stop.reply(question)) for question in ("next bus", "last bus")] == ["at 14:27", "at 14:47"]


def test_a_stop_is_not_taken_for_another_that_holds_its_name(place):
    stop = place("t,1,H1,15:00:00,,\nt,2,N,15:10:00,,\nu,1,Y,15:00:00,,\nu,2,F,16:00:00,,\n")
    assert [time_in(stop.reply(f"next bus to {name}")) for name in ("York", "New York St")] == ["", "at 15:00"]
    assert "Far Away" not in repr(stop.venue)


def test_a_full_stop_in_a_name_does_not_cut_it_in_two(place):
    stop = place(PLAIN + "u,1,H1,16:00:00,,\nu,2,S,16:10:00,,\n")
    names = ("So. Market Station", "So. Market", "South Market")
    assert {time_in(stop.reply(f"next bus to {name}")) for name in names} == {"at 16:00"}


def test_times_are_counted_from_noon_when_the_clocks_change(place):
    stop = place("t,1,H1,25:30:00,,\nt,2,M,26:00:00,,\nu,1,H1,08:00:00,,\nu,2,M,09:00:00,,\n")
    assert [time_in(stop.reply("next bus", at=f"2027-03-28T{at}")) for at in ("00:10", "03:00")] == [
        "at 02:30",
        "at 08:00",
    ]


def test_a_feed_keeps_its_own_time_zone(place):
    stop = place(PLAIN, agency="agency_name,agency_timezone\nBuses,Europe/Paris\n")
    assert time_in(stop.reply("next bus", at="2027-01-04T12:00")) == "at 14:00"


@pytest.mark.parametrize(
    ("at", "question", "said"),
    [
        ("2027-07-01T10:00", "next bus", "ran out on Wednesday 30 June 2027"),
        ("2027-06-30T16:00", "next bus", "ends on Wednesday 30 June 2027"),
        ("2027-06-30T10:00", "first bus tomorrow", "ends on Wednesday 30 June 2027"),
        ("2026-12-01T10:00", "next bus", "doesn't begin until"),
    ],
)
def test_outside_its_dates_a_feed_gives_no_time(place, at, question, said):
    reply = place(PLAIN, feed_info="feed_end_date\n20270630\n").reply(question, at=at)
    assert said in reply.text and not time_in(reply)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"stops": '["Hospitl"]'}, "venue.toml, line 2: no timetable has the stop `Hospitl`; did you mean `Hospital`?"),
        ({"stops": "[]"}, "to say which stops of timetables/ are yours"),
        ({"trips": None}, "bus.zip: is no whole GTFS feed: it has no trips.txt"),
        ({"routes": "name\n9\n"}, "bus.zip: routes.txt has no column `route_id`"),
        ({"stop_times": f"{STOP_TIMES}t,1,H1,3pm,,\n"}, "bus.zip: stop_times.txt has the time `3pm`"),
        ({"stop_times": "\n" * 20_000_000}, "bus.zip: stop_times.txt unpacks to more than the limit"),
        ({"agency": "agency_timezone\n../x\n"}, "bus.zip: agency.txt has no time zone that is known"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value[-30:],
)
def test_a_bad_feed_is_refused_by_name(tmp_path, change, said):
    assert said in report(write_venue(tmp_path, **with_feed(tmp_path, PLAIN, **change)))[0]


def test_too_many_departures_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(gtfs, "MAX_DEPARTURES", 1000)
    files = with_feed(tmp_path, PLAIN, frequencies="trip_id,start_time,end_time,headway_secs\nt,0:00:00,24:00:00,1\n")
    assert "bus.zip: passes the limit of 1,000 departures" in report(write_venue(tmp_path, **files))[0]


def test_a_damaged_zip_is_refused(tmp_path):
    folder = write_venue(tmp_path, **with_feed(tmp_path, PLAIN))
    (path := folder / "timetables/bus.zip").write_bytes(path.read_bytes()[:200])
    assert not zipfile.is_zipfile(path) and "bus.zip: is damaged" in report(folder)[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_random_feed_agrees_with_a_search_of_every_trip(tmp_path, seed):
    chance, zone = random.Random(seed), ZoneInfo("Europe/London")
    days = [date(2027, 3, 20) + timedelta(ahead) for ahead in range(16)]  # the clocks go forward on the 28th
    weekly = {service: [chance.randint(0, 1) for _ in range(7)] for service in "abc"}
    changes = {(chance.choice("abcd"), chance.choice(days)): chance.choice("12") for _ in range(12)}
    trips = {f"t{number}": chance.choice("abcd") for number in range(60)}
    calls = {
        trip: list(
            zip(chance.sample(["H1", "H2", "Y", "N", "M"], 4), sorted(chance.sample(range(28 * 60), 4)), strict=True)
        )
        for trip in trips
    }
    rows = [
        (trip, number, stop, f"{minute // 60}:{minute % 60:02}:00")
        for trip in trips
        for number, (stop, minute) in enumerate(calls[trip])
    ]
    files = with_feed(
        tmp_path,
        as_csv(chance.sample(rows, len(rows))),
        trips=as_csv([("trip_id", "service_id", "route_id"), *((*pair, "r") for pair in trips.items())]),
        calendar=CALENDAR + as_csv((service, *runs, "20270320", "20270404") for service, runs in weekly.items()),
        calendar_dates="service_id,date,exception_type\n"
        + as_csv((service, f"{day:%Y%m%d}", change) for (service, day), change in changes.items()),
    )
    expected = sorted(
        datetime(day.year, day.month, day.day, 12, tzinfo=zone).timestamp() + 60 * (minute - 720)
        for day in days
        for trip, service in trips.items()
        if changes.get((service, day), "1" if weekly.get(service, [0] * 7)[day.weekday()] else "2") == "1"
        for at, (stop, minute) in enumerate(calls[trip])
        if stop in ("H1", "H2") and "M" in dict(calls[trip][at:])
    )
    schedule = Schedule(read_venue(write_venue(tmp_path, **files)).feeds, zone)
    to_market = schedule.of([number for number, line in enumerate(schedule.lines) if "Market" in line.calls])
    for since in (chance.uniform(expected[0], expected[-1]) for _ in range(100)):
        (found,) = to_market.after(since, datetime.fromtimestamp(since, zone).date(), 1)
        assert found.instant == next(instant for instant in expected if instant >= since)
