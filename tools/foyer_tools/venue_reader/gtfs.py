"""Takes from a GTFS feed the departures from the venue's own stops, and nothing else."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path
from sys import intern
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from foyer.core.venue import Feed, Line, RunningDays, Vehicle
from foyer_tools.tables.problems import quoted
from foyer_tools.tables.text import tidy
from foyer_tools.venue_reader.feed_maker import FeedMaker
from foyer_tools.venue_reader.gtfs_zip import STOP_TIMES, FeedError, FeedZip, open_feed
from foyer_tools.venue_reader.layouts import MAX_DEPARTURES, MAX_NAME_LETTERS

MAX_CALLS = 4_000_000  # of the trips that use the venue's stops
FURTHEST_APART_M = 1500  # two stops of one name that are further apart are different places
METRES_A_DEGREE = 111_000
NO, BY_PHONE = "1", "2"  # pickup and drop-off types
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_TIME = re.compile(r"(\d{1,2}):([0-5]\d)(?::([0-5]\d))?")
_VEHICLES: dict[int, Vehicle] = {
    0: "tram",
    1: "metro",
    2: "train",
    3: "bus",
    4: "ferry",
    5: "tram",
    11: "bus",
    12: "metro",
}
_BY_HUNDREDS: dict[int, Vehicle] = {1: "train", 2: "bus", 3: "train", 7: "bus", 8: "bus", 9: "tram"}
_BY_HUNDREDS |= {4: "metro", 5: "metro", 6: "metro", 10: "ferry", 12: "ferry"}


@dataclass(frozen=True)
class FeedRead:
    feed: Feed | None  # None: nothing leaves from the venue's stops
    found: frozenset[str]  # those of them that it has
    stop_names: tuple[str, ...]  # all, for suggesting one


class _Stop(NamedTuple):
    name: str
    code: str
    parent: str
    platform: str
    latitude: str
    longitude: str


class _Call(NamedTuple):
    sequence: int
    stop: str
    second: int | None
    pickup: str
    drop_off: str
    sign: str
    distance: str


def read_feed(path: Path, wanted: Sequence[str]) -> FeedRead:
    """Raises FeedError."""
    with open_feed(path) as archive:
        tables = FeedZip(archive)
        columns = ("stop_name", "stop_code", "parent_station", "platform_code", "stop_lat", "stop_lon")
        stops = {id: _Stop(*rest) for id, *rest in _trimmed(tables.rows("stops.txt", ["stop_id"], columns))}
        own = {name: _stops_called(name, stops) for name in wanted}
        ids = {id for found in own.values() for id in found}
        feed = _departures(tables, stops, ids) if ids else None
    return FeedRead(feed, frozenset(filter(own.get, own)), tuple({stop.name for stop in stops.values()}))


def _trimmed(rows: Iterable[Sequence[str]]) -> Iterator[list[str]]:
    return ([cell.strip() for cell in row] for row in rows)


def _stops_called(name: str, stops: Mapping[str, _Stop]) -> set[str]:
    """A station stands for all its platforms."""
    key = _words(name)
    found = {name} & stops.keys() or {id for id, stop in stops.items() if _words(stop.name) == key}
    found = found or {id for id, stop in stops.items() if stop.code == name}
    if _spread_m([stops[id] for id in found]) > FURTHEST_APART_M:
        raise FeedError(
            f"stops far apart are all called {quoted(name)}; in `stops`, give yours by id: {', '.join(sorted(found))}"
        )
    return found | {id for id, stop in stops.items() if stop.parent in found}


@cache
def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", name.casefold()))


def _spread_m(stops: Sequence[_Stop]) -> float:
    try:
        spots = [(float(stop.latitude), float(stop.longitude)) for stop in stops]
        flat = [(north, east * math.cos(math.radians(spots[0][0]))) for north, east in spots]
    except ValueError:
        return 0
    return METRES_A_DEGREE * max((math.dist(flat[0], spot) for spot in flat), default=0)


def _departures(tables: FeedZip, stops: Mapping[str, _Stop], own: set[str]) -> Feed | None:
    calls, days = _calls(tables, own), _running_days(tables)
    routes = {
        id: Line(_name(short or long), "", vehicle=_vehicle(kind), long_name=_name(long))
        for id, short, long, kind in _trimmed(
            tables.rows("routes.txt", ["route_id"], ["route_short_name", "route_long_name", "route_type"])
        )
    }
    frequencies, maker = _frequencies(tables, calls), FeedMaker()

    @cache
    def names(stop: str) -> tuple[str, ...]:
        """Its station's first."""
        if stop not in stops:
            raise FeedError(f"{STOP_TIMES} has the stop {quoted(stop)}, which stops.txt lacks")
        station = stops.get(stops[stop].parent, stops[stop])
        return tuple(dict.fromkeys(filter(None, map(_name, (station.name, stops[stop].name))))) or (stop,)

    trips = _trimmed(tables.rows("trips.txt", ["trip_id", "route_id", "service_id"], ["trip_headsign"]))
    for trip, route, service, sign in (row for row in trips if row[0] in calls and row[2] in days):
        if route not in routes:
            raise FeedError(f"trips.txt has the route {quoted(route)}, which routes.txt lacks")
        trip_calls = sorted(calls[trip], key=lambda call: call.sequence)
        for at, call in enumerate(trip_calls):
            if call.stop not in own or call.pickup == NO:
                continue
            onward = (name for later in trip_calls[at + 1 :] if later.drop_off != NO for name in names(later.stop))
            if not (called_at := tuple(dict.fromkeys(onward))) or (second := _second(trip_calls, at)) is None:
                continue
            line = replace(
                routes[route],
                to=_name(call.sign or sign) or names(trip_calls[-1].stop)[0],
                calls=called_at,
                stop=names(call.stop)[0],
                platform=_name(stops[call.stop].platform),
                approximate=call.second is None,
                must_be_booked=call.pickup == BY_PHONE,
            )
            after_the_start = second - (trip_calls[0].second or 0)
            for starts, is_exact in frequencies.get(trip, ()):
                seconds = (start + after_the_start for start in starts)
                maker.add(line if is_exact else replace(line, approximate=True), service, days[service], seconds)
                _check_count(maker)
            if trip not in frequencies:
                maker.add(line, service, days[service], [second])
                _check_count(maker)
    return _whole_feed(tables, maker.feed(), days.values(), stops.values()) if maker.count else None


def _check_count(maker: FeedMaker) -> None:
    if maker.count > MAX_DEPARTURES:
        raise FeedError(f"passes the limit of {MAX_DEPARTURES:,} departures from your stops; name fewer in `stops`")


def _whole_feed(tables: FeedZip, feed: Feed, days: Iterable[RunningDays], stops: Iterable[_Stop]) -> Feed:
    zones = [zone for zone, _ in _trimmed(tables.rows("agency.txt", ["agency_timezone"], ["agency_name"]))]
    try:
        zone = ZoneInfo(zones[0]).key
    except (ZoneInfoNotFoundError, ValueError, IndexError, OSError):
        raise FeedError(f"agency.txt has no time zone that is known: {quoted(''.join(zones[:1]))}") from None
    first, last = min(day for own in days for day in (own.first, *own.added) if day), feed.last_day or date.max
    info = tables.rows("feed_info.txt", [], ["feed_start_date", "feed_end_date"]) if "feed_info.txt" in tables else ()
    for starts, ends in _trimmed(info):
        first = max(first, _date(starts, "feed_info.txt")) if starts else first
        last = min(last, _date(ends, "feed_info.txt")) if ends else last
    called = {_words(name) for line in feed.lines for name in line.calls}
    parts = {
        name[start:end] for name in called for start in range(len(name)) for end in range(start + 1, len(name) + 1)
    }
    own = {_words(line.stop) for line in feed.lines}
    confusable = {_name(stop.name) for stop in stops if _words(stop.name) in parts} - {""}
    others = tuple(sorted(name for name in confusable if _words(name) not in called and _words(name) not in own))
    return replace(feed, timezone=zone, first_day=first, last_day=last, not_called_at=others)


def _calls(tables: FeedZip, own: set[str]) -> dict[str, list[_Call]]:
    """Of each trip that uses one of these stops. The table need not be in any order, so it is read twice."""
    trips = {trip.strip() for trip, stop in tables.rows(STOP_TIMES, ["trip_id", "stop_id"]) if stop.strip() in own}
    optional = (
        "departure_time",
        "arrival_time",
        "pickup_type",
        "drop_off_type",
        "stop_headsign",
        "shape_dist_traveled",
    )
    rows = tables.rows(STOP_TIMES, ["trip_id", "stop_sequence", "stop_id"], optional) if trips else ()
    calls: dict[str, list[_Call]] = defaultdict(list)
    seconds = cache(lambda text: _seconds(text, STOP_TIMES))
    for count, row in enumerate(_trimmed(row for row in rows if row[0].strip() in trips)):
        trip, sequence, stop, leaves, arrives, pickup, drop_off, sign, distance = row
        if count == MAX_CALLS:
            raise FeedError(f"passes the limit of {MAX_CALLS:,} stop times on the trips from your stops")
        if not sequence.isdecimal():
            raise FeedError(f"{STOP_TIMES}: the trip {quoted(trip)} has the stop_sequence {quoted(sequence)}")
        second = seconds(leaves or arrives) if leaves or arrives else None
        if stop:  # otherwise it is an area that a bus comes to on demand
            calls[trip].append(_Call(int(sequence), intern(stop), second, pickup, drop_off, intern(sign), distance))
    return calls


def _second(calls: Sequence[_Call], at: int) -> int | None:
    """A blank time lies between its neighbours: by distance if the feed gives that, and otherwise evenly."""
    if calls[at].second is not None:
        return calls[at].second
    timed = {number: call.second for number, call in enumerate(calls) if call.second is not None}
    before, after = max((n for n in timed if n < at), default=None), min((n for n in timed if n > at), default=None)
    if before is None or after is None:
        return None
    try:
        start, here, end = (float(calls[number].distance) for number in (before, at, after))
        share = (here - start) / (end - start)
    except (ValueError, ZeroDivisionError):
        share = math.nan
    share = share if 0 <= share <= 1 else (at - before) / (after - before)
    return timed[before] + round(share * (timed[after] - timed[before]))


def _frequencies(tables: FeedZip, trips: Mapping[str, object]) -> dict[str, list[tuple[range, bool]]]:
    """Each trip's starts, and whether they are exact."""
    name, found = "frequencies.txt", defaultdict[str, list[tuple[range, bool]]](list)
    rows = (
        tables.rows(name, ["trip_id", "start_time", "end_time", "headway_secs"], ["exact_times"])
        if name in tables
        else ()
    )
    for trip, start, end, headway, exact in (row for row in _trimmed(rows) if row[0] in trips):
        if not headway.isdecimal() or not int(headway):
            raise FeedError(f"{name}: the trip {quoted(trip)} has the headway_secs {quoted(headway)}")
        found[trip].append((range(_seconds(start, name), _seconds(end, name), int(headway)), exact == "1"))
    return found


def _running_days(tables: FeedZip) -> dict[str, RunningDays]:
    weekly, dated = "calendar.txt", "calendar_dates.txt"
    if weekly not in tables and dated not in tables:
        raise FeedError(f"is no whole GTFS feed: it has neither {weekly} nor {dated}")
    days: dict[str, RunningDays] = {}
    rows = tables.rows(weekly, ["service_id", "start_date", "end_date", *WEEKDAYS]) if weekly in tables else ()
    for service, first, last, *runs in _trimmed(rows):
        weekdays = tuple(day for day, flag in enumerate(runs) if flag == "1")
        days[service] = RunningDays(weekdays, _date(first, weekly), _date(last, weekly))
    changes: dict[str, tuple[list[date], list[date]]] = defaultdict(lambda: ([], []))
    rows = tables.rows(dated, ["service_id", "date", "exception_type"]) if dated in tables else ()
    for service, day, change in _trimmed(rows):
        if change not in ("1", "2"):
            raise FeedError(f"{dated}: the service {quoted(service)} has the exception_type {quoted(change)}")
        changes[service][change == "2"].append(_date(day, dated))
    for service, (added, removed) in changes.items():
        days[service] = replace(days.get(service, RunningDays()), added=tuple(added), removed=tuple(removed))
    return {service: own for service, own in days.items() if own.weekdays or own.added}


def _seconds(text: str, table: str) -> int:
    if not (parts := _TIME.fullmatch(text)):
        raise FeedError(f"{table} has the time {quoted(text)}, which is not like 08:05:00")
    return 3600 * int(parts[1]) + 60 * int(parts[2]) + int(parts[3] or 0)


def _date(text: str, table: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise FeedError(f"{table} has the date {quoted(text)}, which is not like 20270314") from None


def _vehicle(route_type: str) -> Vehicle | None:
    number = int(route_type) if route_type.isdecimal() else -1
    return _VEHICLES.get(number) or _BY_HUNDREDS.get(number // 100)


def _name(text: str) -> str:
    return tidy(text).replace("\n", " ")[:MAX_NAME_LETTERS]
