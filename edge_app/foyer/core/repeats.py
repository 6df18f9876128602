"""The rule of an event that repeats. The kiosk works its dates out as it needs them, so they never run out."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import MAXYEAR, date, datetime, timedelta
from functools import lru_cache
from itertools import groupby
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from msgspec import Meta

Unit = Literal["day", "week", "month", "year"]

YEARS_AHEAD = 12  # how far to look for the next date; leap days can be eight years apart
_LEEWAY = timedelta(days=2)  # no two zones' clocks differ by more


@dataclass(frozen=True)
class Repeats:
    """It falls at most once a day."""

    first: date  # the event's own day, by the rule; intervals count from its week, month or year
    unit: Unit
    pattern: str  # which days of a year, as parts of iCalendar's yearly rule, such as "BYDAY=MO,WE"
    interval: Annotated[int, Meta(ge=1)] = 1
    positions: tuple[int, ...] = ()  # only these of each month's or year's days; -1 is the last
    week_start: int = 0  # Monday is 0
    last: date | None = None  # None: for ever
    skipped: tuple[date, ...] = ()  # in order
    zones: tuple[str, str] | None = None  # where the event's times are by another zone's clock: it, and the venue's

    def days(self, start: date, last_year: int) -> Iterator[date]:
        """The rule's days from `start` on, with those that are skipped."""
        start, origin = max(start, self.first), self._period(self.first)
        for year in range(start.year, min(last_year, self.last.year if self.last else MAXYEAR) + 1):
            days = _days_of_year(year, self.pattern, self.positions, self.unit == "month")
            for day in days[bisect_left(days, start) :]:
                if self.last and day > self.last:
                    return
                if (self._period(day) - origin) % self.interval == 0:
                    yield day

    def times(
        self, starts: datetime, ends: datetime | None, since: datetime, last_year: int
    ) -> Iterator[tuple[datetime, datetime | None]]:
        """When it starts and ends by the venue's clock, in order, from a little before `since`."""
        overdue = max(since - (ends or starts) - _LEEWAY, timedelta())
        for day in self.days(self.first + overdue, last_year):
            at = bisect_left(self.skipped, day)
            if day not in self.skipped[at : at + 1]:
                shift = day - self.first
                yield self._at_venue(starts + shift), ends and self._at_venue(ends + shift)

    def _at_venue(self, moment: datetime) -> datetime:
        if self.zones is None:
            return moment
        own, venue = map(ZoneInfo, self.zones)
        return moment.replace(tzinfo=own).astimezone(venue).replace(tzinfo=None)

    def _period(self, day: date) -> int:
        match self.unit:
            case "day":
                return day.toordinal()
            case "week":
                return (day.toordinal() - 1 - self.week_start) // 7  # the first day of all was a Monday
            case "month":
                return day.year * 12 + day.month
            case "year":
                return day.year


@lru_cache(4096)
def _days_of_year(year: int, pattern: str, positions: tuple[int, ...], by_month: bool) -> list[date]:
    """dateutil is given one year at a time. Left to itself, it follows a rule that never falls to the year 9999."""
    rule = rrulestr(f"FREQ=YEARLY;INTERVAL={MAXYEAR};{pattern}", dtstart=datetime(year, 1, 1))
    days = [moment.date() for moment in rule]
    if not positions:
        return days
    periods = (list(group) for _, group in groupby(days, lambda day: by_month and day.month))
    return sorted({period[at - (at > 0)] for period in periods for at in positions if abs(at) <= len(period)})
