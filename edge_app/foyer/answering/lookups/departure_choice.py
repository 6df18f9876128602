"""Chooses the departures that a question asks for, and says why where they are not just those."""

import math
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from foyer.answering.lookups.periods import Period
from foyer.answering.lookups.schedule import DAY, Leaving, Selection
from foyer.language.departures import MIDNIGHT, NOON, ClockTime
from foyer.language.statements import Day, Statement
from foyer.understanding.trip_reader import TripAsked

SEVERAL = 3
AROUND_S = 600
EARLIEST_MORNING = 7 * 60  # on another day, "at six" is the evening and "at seven" the morning
NIGHT_ENDS = 4 * 60


@dataclass(frozen=True)
class Chosen:
    """One departure to tell of, or only a remark."""

    role: str = ""  # next, first, last, take, later, earlier or then: how it is introduced
    leaving: Leaving | None = None
    remarks: list[Statement] = field(default_factory=list)  # said before it
    gone: bool = False


class Chooser:
    def __init__(self, selection: Selection, asked: TripAsked, period: Period | None, now: datetime) -> None:
        """`now` is in the venue's zone."""
        self._selection = selection
        self._asked = asked
        self._period = period
        self._zone = now.tzinfo
        self._now, self._today, self._minutes = now.timestamp(), now.date(), now.hour * 60 + now.minute

    def choose(self) -> list[Chosen]:
        asked = self._asked
        if asked.told and asked.which == "later":
            return self._following("later", max(asked.told.stop, self._now), None)
        if asked.told and asked.which == "earlier":
            day = self._date_of(asked.told.start)
            earlier = [one for back in (DAY, 0 * DAY) for one in self._last(day - back, self._now, asked.told.start)]
            return [
                Chosen("earlier", max(earlier)) if earlier else Chosen(remarks=[Statement("departures.none-earlier")])
            ]
        chosen = [one for day in self._days() for one in self._on(day)]
        if not any(one.leaving and not one.gone for one in chosen):
            since = max(self._now, self._window(self._days()[-1])[0])
            chosen += self._following("next", since, self._days()[-1] if self._days()[-1] > self._today else None)
        return chosen

    def _days(self) -> list[date]:
        days = [day for day in self._period.days if day >= self._today] if self._period else [self._today]
        if len(days) <= 2:
            return days
        return days[1:2] if days[0] == self._today and self._asked.which in ("first", "both") else days[:1]

    def _on(self, day: date) -> list[Chosen]:
        asked, (since, before) = self._asked, self._window(day)
        is_limited = since > 0 or before < math.inf
        none = Chosen(remarks=[self._none(day, is_limited)])
        if asked.time and asked.time.relation in ("before", "by"):
            latest = self._last(self._date_of(before - 1), self._now, before) or self._last(day, self._now, before)
            return [Chosen("take", latest[0])] if latest else [none]
        if asked.which == "both":
            ends = self._first_of(day, since, before), self._last_of(day, since, before)
            return [*ends[0][:1], *ends[1]] if ends[1] else [none]
        if asked.which == "last":
            return self._last_of(day, since, before) or [none]
        if asked.which == "first" and not asked.time:
            return self._first_of(day, since, before) or [none]
        role = "take" if since > self._now else "next" if day == self._today else "first"
        found = self._following(role, max(since, self._now), day if day > self._today and not since else None)
        first = found[0].leaving
        if first and first.instant < before and first.day <= max(day, self._date_of(since)):
            return found
        return [none]

    def _first_of(self, day: date, since: float, before: float) -> list[Chosen]:
        found = self._selection.on(day, since, before)
        if found and found[0].instant < self._now and self._period is None:
            coming = self._following("first", self._now, day + DAY)[:1]
            return coming + [Chosen("next", one) for one in self._selection.on(day, self._now)]
        return [Chosen("first", one, gone=one.instant < self._now) for one in found]

    def _last_of(self, day: date, since: float, before: float) -> list[Chosen]:
        """Just after midnight, "the last" is last night's, while it is still to come."""
        is_tonight = day == self._today and (self._period is None or self._period.part == "night")
        found = (is_tonight and self._last(day - DAY, self._now, before)) or self._last(day, since, before)
        return [Chosen("last", one, gone=one.instant < self._now) for one in found]

    def _last(self, day: date, since: float, before: float) -> list[Leaving]:
        return self._selection.on(day, since, before, last=True)

    def _following(self, role: str, since: float, from_day: date | None) -> list[Chosen]:
        """Those that leave in one minute are told together, so that "the one after that" misses none."""
        count = (self._asked.count or SEVERAL) if self._asked.which == "several" else 1
        found = self._selection.after(since, max(self._date_of(since), from_day or date.min), count + 1, from_day)
        if not found:
            return [Chosen(remarks=[Statement("departures.none-coming")])]
        told = [one for at, one in enumerate(found) if at < count or one.instant // 60 == found[at - 1].instant // 60]
        return [Chosen("then" if at else role, one) for at, one in enumerate(told)]

    def _none(self, day: date, is_limited: bool) -> Statement:
        if not self._selection.on(day):
            return Statement("departures.none-on", day=Day(day, self._today))
        is_over = day == self._today and not self._selection.on(day, self._now)
        return Statement("departures.none-then" if is_limited and not is_over else "departures.no-more")

    def _window(self, day: date) -> tuple[float, float]:
        """From an instant, and before another. They are 0 and infinity where the visitor set no bound."""
        said = self._asked.time
        if said is None:
            first, last = self._period.hours if self._period else (0, 24)
            return self._at(day, first * 60) if first else 0, self._at(day, last * 60) if last < 24 else math.inf
        if said.relation == "ahead":
            return self._now + said.time.minutes * 60, math.inf
        minutes = self._meant(said.time, day)
        if self._period is None and said.relation in ("at", "around", "before", "by") and minutes < self._minutes - 60:
            minutes = self._meant(said.time, day + DAY) % MIDNIGHT + MIDNIGHT  # that hour is long past today
        instant = self._at(day, minutes)
        if said.until:
            later = (
                said.until.minutes + half for half in range(0, 2 * MIDNIGHT, MIDNIGHT if said.until.certain else NOON)
            )
            return instant, self._at(day, next((one for one in later if one > minutes), minutes)) + 60
        if said.relation in ("before", "by"):
            return 0, instant + 60 * (said.relation == "by")
        return instant + {"beyond": 60, "around": -AROUND_S}.get(said.relation, 0), math.inf

    def _meant(self, said: ClockTime, day: date) -> int:
        """In minutes from that day's midnight. "After six" is the next six that makes sense."""
        minutes, part = said.minutes, self._period.part if self._period else None
        is_today = day == self._today
        if part in ("evening", "night") and minutes < NIGHT_ENDS:
            return minutes + MIDNIGHT
        if said.certain:
            is_for_tomorrow = self._period is None and minutes < NOON <= self._minutes
            return minutes + MIDNIGHT * is_for_tomorrow
        if part:
            return minutes + NOON * (part != "morning")
        if not is_today:
            return minutes + NOON * (minutes < EARLIEST_MORNING)
        if minutes < 60 and self._minutes > minutes + NOON + 60:  # "after twelve", in the evening
            return minutes + MIDNIGHT
        return minutes + NOON * (self._minutes > minutes + 60 * (minutes >= EARLIEST_MORNING))

    def _at(self, day: date, minutes: int) -> float:
        return (datetime.combine(day, time(), self._zone) + timedelta(minutes=minutes)).timestamp()

    def _date_of(self, instant: float) -> date:
        return datetime.fromtimestamp(instant, self._zone).date()
