"""Gathers departures into a Feed, in which each line and each set of days is kept once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from foyer.core.venue import Feed, Line, RunningDays, Times


class FeedMaker:
    def __init__(self) -> None:
        self.count = 0
        self._lines: dict[Line, int] = {}
        self._days: dict[Hashable, tuple[int, RunningDays]] = {}
        self._seconds: dict[tuple[int, int], set[int]] = defaultdict(set)

    def add(self, line: Line, days_key: Hashable, days: RunningDays, seconds: Iterable[int]) -> None:
        """`days_key` stands for the days, which may list too many dates to compare for each trip."""
        if new := list(seconds):
            number = self._days.setdefault(days_key, (len(self._days), days))[0]
            self._seconds[self._lines.setdefault(line, len(self._lines)), number].update(new)
            self.count += len(new)

    def feed(self) -> Feed:
        """It lasts from the first day on which anything may run to the last."""
        days = tuple(own for _, own in self._days.values())
        added = [day for own in days for day in own.added]
        weekly = [own for own in days if own.weekdays]
        firsts, lasts = [own.first for own in weekly if own.first], [own.last for own in weekly if own.last]
        return Feed(
            tuple(self._lines),
            days,
            tuple(Times(line, number, tuple(sorted(seconds))) for (line, number), seconds in self._seconds.items()),
            first_day=min(firsts + added, default=None) if len(firsts) == len(weekly) else None,
            last_day=max(lasts + added, default=None) if len(lasts) == len(weekly) else None,
        )
