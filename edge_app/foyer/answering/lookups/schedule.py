"""When each of a venue's departures leaves, as an instant: in seconds since 1970."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from foyer.core.venue import Feed

DAY = timedelta(days=1)
DAY_S, HALF_A_DAY_S = 86_400, 43_200
DAYS_SEARCHED = 35


class Leaving(NamedTuple):
    instant: int
    line: int  # counted through all the feeds
    day: date  # whose timetable it is in; a night's last trips leave on the next


class Schedule:
    def __init__(self, feeds: Sequence[Feed], zone: tzinfo | None) -> None:
        firsts = np.cumsum([0, *(len(feed.lines) for feed in feeds)]).tolist()
        self._feeds = [_FeedTimes(feed, first, zone) for feed, first in zip(feeds, firsts, strict=False)]
        self.lines = [line for feed in feeds for line in feed.lines]

    def of(self, lines: Collection[int]) -> "Selection":
        wanted = np.zeros(len(self.lines), bool)
        wanted[list(lines)] = True
        return Selection([(feed, rows) for feed in self._feeds if (rows := feed.rows_of(wanted)).size])


class Selection:
    """The departures of some lines."""

    def __init__(self, parts: "list[tuple[_FeedTimes, NDArray[np.int32]]]") -> None:
        self._parts = parts
        self.feeds = [times.feed for times, _ in parts]
        self._days_back = max((int(rows[0, -1]) // DAY_S + 1 for _, rows in parts), default=0)

    def on(
        self, day: date, since: float = 0, before: float = np.inf, most: int = 1, last: bool = False
    ) -> list[Leaving]:
        """The first few of one day's timetable, or its last few, in order."""
        found = sorted(one for times, rows in self._parts for one in times.on(rows, day, since, before, most, last))
        return found[-most:] if last else found[:most]

    def after(self, since: float, today: date, most: int, from_day: date | None = None) -> list[Leaving]:
        """`today` is the day of `since`. Timetables of the days before `from_day` are passed over."""
        first, found, enough_from = from_day or today - self._days_back * DAY, list[Leaving](), date.max
        for day in (first + ahead * DAY for ahead in range((today - first).days + DAYS_SEARCHED)):
            if day > enough_from:
                break
            found = sorted({*found, *self.on(day, since, most=most)})[:most]
            if len(found) == most:  # only a day that begins before the last of them could have an earlier one
                enough_from = date(1970, 1, 2) + found[-1].instant // DAY_S * DAY
        return found


class _FeedTimes:
    def __init__(self, feed: Feed, first_line: int, zone: tzinfo | None) -> None:
        self.feed = feed
        self._zone = ZoneInfo(feed.timezone) if feed.timezone else zone
        counts = [len(times.seconds) for times in feed.times]
        seconds = np.array([second for times in feed.times for second in times.seconds], np.int32)
        lines = np.repeat([first_line + times.line for times in feed.times], counts)
        days = np.repeat([times.days for times in feed.times], counts)
        self._rows = np.array([seconds, lines, days], np.int32)[:, np.argsort(seconds, kind="stable")]
        self._exceptions = [(set(days.added), set(days.removed)) for days in feed.days]
        self._running = lru_cache(2 * DAYS_SEARCHED)(self._running_on)

    def rows_of(self, wanted: NDArray[np.bool_]) -> NDArray[np.int32]:
        return self._rows if wanted.all() else self._rows[:, wanted[self._rows[1]]]

    def on(
        self, rows: NDArray[np.int32], day: date, since: float, before: float, most: int, last: bool
    ) -> Iterator[Leaving]:
        if not (running := self._running(day)).any():
            return
        instants = self._instants(rows[0], day)
        chosen = np.flatnonzero(running[rows[2]] & (instants >= since) & (instants < before))
        for at in chosen[-most:] if last else chosen[:most]:
            yield Leaving(int(instants[at]), int(rows[1, at]), day)

    def _instants(self, seconds: NDArray[np.int32], day: date) -> NDArray[np.int64]:
        """GTFS counts from twelve hours before noon. A typed time is what a clock on the wall shows."""
        midnight = datetime.combine(day, time(), self._zone)
        if self.feed.timezone is None and midnight.utcoffset() != (midnight + 2 * DAY).utcoffset():
            return np.array([(midnight + timedelta(seconds=one)).timestamp() for one in seconds.tolist()], np.int64)
        return seconds.astype(np.int64) + int(midnight.replace(hour=12).timestamp()) - HALF_A_DAY_S

    def _running_on(self, day: date) -> NDArray[np.bool_]:
        return np.array(
            [
                self.feed.covers(day)
                and day not in removed
                and (
                    day in added
                    or (day.weekday() in days.weekdays and (days.first or date.min) <= day <= (days.last or date.max))
                )
                for days, (added, removed) in zip(self.feed.days, self._exceptions, strict=True)
            ],
            bool,
        )
