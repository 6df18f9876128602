"""Reads the table `departures`: a timetable as someone typed it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property, partial
from itertools import groupby

from foyer.core.templates import fold
from foyer.core.venue import Feed, Line, RunningDays, Settings, Vehicle
from foyer_tools.tables.layout import AUTHORS_OWN, Row
from foyer_tools.tables.problems import Place, quoted
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.departure_columns import TRIP
from foyer_tools.venue_reader.feed_maker import FeedMaker
from foyer_tools.venue_reader.layouts import DEPARTURES, MAX_ANSWER_LETTERS, MAX_DEPARTURES, MAX_NAME_LETTERS
from foyer_tools.venue_reader.public_holidays import holidays_in, region_of
from foyer_tools.venue_reader.typed_dates import EVERY_DAY
from foyer_tools.venue_reader.typed_running_days import (
    LONGEST_RUN_OF_DAYS,
    TypedDays,
    read_exceptions,
    read_running_days,
)
from foyer_tools.venue_reader.typed_times import is_a_time, read_times, shows_24_hours

NO_SERVICE = frozenset(
    {"none", "no service", "no services", "no buses", "no trains", "cancelled", "closed", "not running"}
)
PASSES_BY = re.compile(r"[|.…x↓~ -]*", re.IGNORECASE)
_OWN_COLUMNS = {column.name for column in DEPARTURES.columns}


@dataclass
class _Trips:
    """Those of one cell."""

    place: Place
    line: Line
    days: TypedDays
    first: date | None
    last: date | None
    minutes: list[int] = field(default_factory=list)  # none: it says that there is no service


class TypedTimetable:
    def __init__(
        self, rows: list[Row], settings: Settings, cells: Cells, vehicles: Mapping[str, Vehicle], usual: Vehicle | None
    ) -> None:
        """`vehicles` is by the words for each, and `usual` is what runs where a row does not say."""
        self._rows = list(_carried_down(rows, cells))
        self._settings = settings
        self._cells = cells
        self._problems = cells.problems
        self._vehicles = vehicles
        self._usual = usual
        self._table = Place(rows[0].place.source)
        self._columns = self._time_columns(rows[0].cells.keys())
        texts = (cells.words.by_default(self._times_text(row, name)) for row in rows for name in self._columns)
        self._is_24_hour = any(map(shows_24_hours, texts))
        self._latest: dict[object, int] = {}
        self.stops = {fold(row["stop"]): row["stop"] for row in rows if row["stop"]}

    def feed(self) -> Feed | None:
        maker, trips, count = FeedMaker(), list[_Trips](), 0
        for one in self._trips():
            trips.append(one)
            if (count := count + len(one.minutes)) > MAX_DEPARTURES:
                self._problems.error(one.place, f"passes the limit of {MAX_DEPARTURES:,} departures")
                return None
        speaking = {one.line.route for one in trips if one.days.on_holidays}
        stoppages = [one for one in trips if not one.minutes]
        known: dict[object, RunningDays] = {}
        for one in trips:
            key = (one.line.route, one.line.to, one.days, one.first, one.last)
            if key not in known:
                known[key] = self._running(one, speaking, stoppages)
            maker.add(one.line, key, known[key], (60 * minute for minute in one.minutes))
        if not maker.count:
            return None
        if not any(one.days.on_holidays is not None for one in trips):
            dated = {day for one in trips for day in (*one.days.dates, *one.days.not_on)}
            return replace(maker.feed(), doubtful_days=tuple(day for day in self._holidays if day not in dated))
        if not self._holidays:
            self._problems.error(self._table, 'speaks of holidays; say whose in venue.toml, as holidays = "GB-ENG"')
        return maker.feed()

    def _running(self, trips: _Trips, speaking: Collection[str], stoppages: Sequence[_Trips]) -> RunningDays:
        """Beside a route's "Sundays and holidays", its "Mon-Sat" does not mean a Monday that is a holiday."""
        days, line = trips.days, trips.line
        gives_way = line.route in speaking and days.weekdays not in ((), EVERY_DAY)
        on_holidays = False if days.on_holidays is None and gives_way else days.on_holidays
        removed = {*days.not_on, *(self._holidays if on_holidays is False else ())}
        for stoppage in stoppages:
            if stoppage.line.route in ("", line.route) and stoppage.line.to in ("", line.to):
                removed.update(self._dates_of(stoppage))
        added = (*days.dates, *(self._holidays if on_holidays else ()))
        within = tuple(day for day in added if (trips.first or date.min) <= day <= (trips.last or date.max))
        return RunningDays(days.weekdays, trips.first, trips.last, within, tuple(sorted(removed)))

    def _dates_of(self, stoppage: _Trips) -> Iterator[date]:
        yield from (*stoppage.days.dates, *(self._holidays if stoppage.days.on_holidays else ()))
        if first := stoppage.first:
            length = (stoppage.last - first).days + 1 if stoppage.last else LONGEST_RUN_OF_DAYS
            run = (first + timedelta(days) for days in range(min(length, 10 * LONGEST_RUN_OF_DAYS)))
            yield from (day for day in run if day.weekday() in stoppage.days.weekdays)

    def _trips(self) -> Iterator[_Trips]:
        """Rows that differ only in their stop are one printed timetable, with a trip down each column."""
        own = set(map(fold, self._settings.stops)) & self.stops.keys()
        for _, group in groupby(
            self._rows, lambda row: [row[name] for name in ("route", "to", "days", "from", "until")]
        ):
            rows = list(group)
            is_by_stop = len({fold(row["stop"]) for row in rows}) > 1 and all(row["stop"] for row in rows)
            if is_by_stop and not own:
                cause = "lists several stops of one route; name yours in venue.toml, with `stops`"
                self._problems.error(rows[0].place, cause)
            for at, row in enumerate(rows):
                if not (own and row["stop"]) or fold(row["stop"]) in own:
                    yield from self._trips_of(row, rows[at + 1 :] if is_by_stop else None)

    def _trips_of(self, row: Row, later: Sequence[Row] | None) -> Iterator[_Trips]:
        line, (first, last) = self._line(row), (self._date(row, name) for name in ("from", "until"))
        if first and last and last < first:
            self._problems.error(row.place, f"until {quoted(row['until'])} is before from {quoted(row['from'])}")
        usual_days = self._days(row)
        texts = {name: text for name in self._columns if not PASSES_BY.fullmatch(text := self._times_text(row, name))}
        if not texts and later is None:
            self._problems.error(row.place, "has no time; put one under departs, or delete the row")
        for column, text in texts.items():
            days = replace(self._columns[column] or usual_days, not_on=usual_days.not_on)
            if self._cells.words.is_among(text, NO_SERVICE):
                yield _Trips(row.place, line, days, first, last)
                continue
            onward = [one["stop"] for one in later or () if not PASSES_BY.fullmatch(self._times_text(one, column))]
            if later is not None and not (onward or (line.to and not later and fold(line.to) != fold(line.stop))):
                continue  # it ends here
            own = line
            if onward:
                ends_short = any(fold(one["stop"]) == fold(line.to) for one in later or ()) or not line.to
                calls = (*onward, *(() if ends_short else line.calls))
                own = replace(line, to=onward[-1] if ends_short and line.to not in onward else line.to, calls=calls)
            key = (line.route, line.to, line.stop, days)
            reader = partial(read_times, previous=self._latest.get(key), is_24_hour=self._is_24_hour)
            if minutes := self._cells.worded(Row(row.place, {column: text}), column, reader):
                self._latest[key] = minutes[-1]
                yield _Trips(row.place, own, days, first, last, minutes)

    def _line(self, row: Row) -> Line:
        route, to, stop = (
            self._cells.text(row, name, MAX_NAME_LETTERS).replace("\n", " ") for name in ("route", "to", "stop")
        )
        to, *via = re.split(r"(?i)[ ,(]+via ", to.rstrip(")") if "(via" in to.lower() else to, maxsplit=1)
        listed = ";".join([*via, self._cells.text(row, "via", MAX_ANSWER_LETTERS)])
        calls = (name.strip() for name in re.split(r"[;\n]" if ";" in row["via"] else r"[;,\n]", listed))
        vehicle = self._cells.worded(row, "by", self._vehicle)
        named = [word for word in route.lower().split() if word in self._vehicles]
        if numbered := named and re.fullmatch(rf"(?i){re.escape(named[0])} (\w*\d\w*)", route):
            route = numbered[1]
        vehicle = vehicle or (self._vehicles[named[0]] if named else self._usual)
        return Line(route, to, tuple(dict.fromkeys(filter(None, (*calls, to)))), stop, vehicle=vehicle)

    def _vehicle(self, text: str) -> Vehicle:
        if text.lower() not in self._vehicles:
            raise ValueError(f"should be one of {', '.join(dict.fromkeys(self._vehicles.values()))}")
        return self._vehicles[text.lower()]

    def _days(self, row: Row) -> TypedDays:
        days = self._cells.worded(row, "days", partial(read_running_days, read_date=self._read_date)) or TypedDays()
        if unwanted := self._cells.worded(row, "except", partial(read_exceptions, read_date=self._read_date)):
            weekdays = tuple(day for day in days.weekdays if day not in unwanted.weekdays)
            on_holidays = False if unwanted.on_holidays else days.on_holidays
            return TypedDays(weekdays, days.dates, on_holidays, (*days.not_on, *unwanted.dates))
        return days

    def _date(self, row: Row, column: str) -> date | None:
        return None if is_a_time(row[column]) else self._cells.read(row, column, self._read_date)

    def _read_date(self, text: str) -> date:
        return self._cells.dated(text)[0]

    def _times_text(self, row: Row, column: str) -> str:
        """With what the columns `every` and `last` add. `from` and `until` may hold times too."""
        if column != "departs":
            return row[column]
        first, last = (row[name] if is_a_time(row[name]) else "" for name in ("from", "until"))
        every = f"every {row['every']}" if re.match(r"(?i)(?!every|hourly)\w", row["every"]) else row["every"]
        last = row["last"] or last
        return " ".join(filter(None, (first, row["departs"], every, last and f"until {last}")))

    def _time_columns(self, names: Collection[str]) -> dict[str, TypedDays | None]:
        """Each with its own days, if its heading is such as "Saturdays"."""
        columns: dict[str, TypedDays | None] = {"departs": None}
        for name in (name for name in names if name not in _OWN_COLUMNS | AUTHORS_OWN):
            with suppress(ValueError):
                is_a_trip = name.startswith(TRIP)
                read = self._cells.words.reader(partial(read_running_days, read_date=self._read_date))
                columns[name] = None if is_a_trip else read(name.replace("_", " "))
                continue
            cause = f"the column {quoted(name)} is not read; head a trip's column `trip 1`, or with its days"
            self._problems.warn(self._table, cause)
        return columns

    @cached_property
    def _holidays(self) -> tuple[date, ...]:
        with suppress(ValueError):
            return holidays_in(region_of(self._settings))
        return ()


def _carried_down(rows: list[Row], cells: Cells) -> Iterator[Row]:
    """People write a route and its destination once, above the rows that share them."""
    above: dict[str, str] = {}
    for row in rows:
        if row["route"] or row["to"] or cells.words.is_among(row["departs"], NO_SERVICE):
            above = {name: row[name] for name in ("route", "to", "days", "via", "by") if row[name]}
            yield row
        else:
            above |= {"days": row["days"]} if row["days"] else {}
            yield Row(row.place, row.cells | {name: text for name, text in above.items() if not row[name]})
