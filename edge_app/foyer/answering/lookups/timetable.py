"""When one place is open. Hours that run past midnight belong to the day on which they begin."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

from foyer.answering.lookups.periods import DAY
from foyer.core.venue import Hours
from foyer.language.statements import Times

Week = Mapping[int, Times]  # by weekday
NEVER_CLOSES_DAYS = 8  # open for this long without a break counts as always open
NEXT_OPENING_DAYS = 370  # a venue that opens for one season a year still has a next opening


@dataclass(frozen=True)
class Season:
    """The dated rows that share their dates."""

    first: date | None
    last: date | None
    week: Week  # only the weekdays that its rows name

    @property
    def length(self) -> timedelta:
        return (self.last or date.max) - (self.first or date.min)

    def spans(self, day: date) -> bool:
        return (self.first or date.min) <= day <= (self.last or date.max)


class Timetable:
    def __init__(self, rows: Iterable[Hours]) -> None:
        by_dates: dict[tuple[date | None, date | None], list[Hours]] = {}
        for row in rows:
            by_dates.setdefault((row.first_day, row.last_day), []).append(row)
        self._undated_rows = by_dates.pop((None, None), [])
        undated = _week(self._undated_rows)
        self.usual: Week = dict.fromkeys(range(7), ()) | undated if undated else {}
        seasons = (Season(first, last, _week(rows, first, last)) for (first, last), rows in by_dates.items())
        self.seasons = sorted(
            (season for season in seasons if season.week), key=lambda season: season.first or date.min
        )

    @cached_property
    def without_seasons(self) -> "Timetable":
        return Timetable(self._undated_rows)

    def season_of(self, day: date) -> Season | None:
        """The shortest wins, so that a bank holiday stands within the summer's hours."""
        covering = (season for season in reversed(self.seasons) if season.spans(day) and day.weekday() in season.week)
        return min(covering, key=lambda season: season.length, default=None)

    def times(self, day: date) -> Times:
        season = self.season_of(day)
        return (season.week if season else self.usual).get(day.weekday(), ())

    def is_unusual(self, day: date) -> bool:
        return self.times(day) != self.usual.get(day.weekday(), ())

    def knows(self, day: date) -> bool:
        """With only dated rows, nothing says what happens outside their dates."""
        return bool(self.usual) or any(season.spans(day) for season in self.seasons)

    def is_open(self, now: datetime) -> bool | None:
        if self.open_until(now):
            return True
        return False if self.knows(now.date()) else None

    def open_until(self, now: datetime) -> datetime | None:
        """None when it is closed, and `datetime.max` when no closing is in sight."""
        until = now
        for opens, closes in self.spans(now.date() - DAY, NEVER_CLOSES_DAYS + 2):
            if opens > until:
                break
            until = max(until, closes)
        if until == now:
            return None
        return datetime.max if until - now >= NEVER_CLOSES_DAYS * DAY else until

    def open_throughout(self, start: datetime, end: datetime) -> bool:
        return (self.open_until(start) or start) >= end

    def next_opening(self, after: datetime) -> datetime | None:
        return next((opens for opens, _ in self.spans(after.date(), NEXT_OPENING_DAYS) if opens >= after), None)

    def spans(self, first: date, days: int = 1) -> Iterator[tuple[datetime, datetime]]:
        for offset in range(days):
            day = first + offset * DAY
            for opens, closes in self.times(day):
                yield _span(day, opens, closes)


def _span(day: date, opens: time, closes: time) -> tuple[datetime, datetime]:
    return datetime.combine(day, opens), datetime.combine(day + DAY if closes <= opens else day, closes)


def _week(rows: list[Hours], first: date | None = None, last: date | None = None) -> dict[int, Times]:
    weekdays = {weekday for row in rows for weekday in row.days}
    if first and last:
        weekdays &= {(first.weekday() + offset) % 7 for offset in range(min(7, (last - first).days + 1))}
    return {weekday: _times([row for row in rows if weekday in row.days]) for weekday in weekdays}


def _times(rows: list[Hours]) -> Times:
    """Joins rows that overlap. A closed row wins, as in "every day 9 to 5" with "Sunday closed"."""
    spans = sorted(_span(date.min, row.opens, row.closes) for row in rows if row.opens and row.closes)
    if len(spans) < len(rows):
        return ()
    merged = spans[:1]
    for opens, closes in spans[1:]:
        start, end = merged[-1]
        if opens <= end and closes - start <= DAY:  # a pair of times cannot hold more than a day
            merged[-1] = start, max(end, closes)
        else:
            merged.append((opens, closes))
    return tuple((opens.time(), closes.time()) for opens, closes in merged)
