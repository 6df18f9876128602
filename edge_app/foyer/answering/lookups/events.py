"""Finds the events that a question asks about, by day, place and title."""

import heapq
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import accumulate, islice, takewhile

from foyer.answering.lookups.names import Names
from foyer.answering.lookups.periods import DAY, Period
from foyer.answering.lookups.results import Found, NotKnown
from foyer.core.repeats import YEARS_AHEAD
from foyer.core.venue import Entry, Event
from foyer.language.statements import MOST_ROWS, Date, Day, Filling, Grid, Listing, Name, Statement, Value
from foyer.understanding.directory import Directory
from foyer.understanding.reading import EventMention

MOST_SAID = 4
MOST_DATES_SAID = 3  # of one title
ASSUMED_LENGTH = timedelta(hours=1)  # for how long an event with no end is still listed
_HEADER = tuple(Statement(f"events.{name}-column") for name in ("when", "what", "where"))


class Programme:
    def __init__(self, events: tuple[Event, ...], directory: Directory, names: Names) -> None:
        self._events = sorted((event for event in events if not event.repeats), key=lambda event: event.starts)
        self._series = [event for event in events if event.repeats]
        self._names = names
        self._all_over_by = list(accumulate(map(_end, self._events), max))
        self._places = {place: directory.named(place) for place in {event.place for event in events}}

    def look_up(
        self, asked: EventMention, period: Period | None, now: datetime | None, built: date
    ) -> Found | NotKnown:
        """With no clock, the list starts from `built`, since what ended before the build is surely over."""
        if asked.unlisted:
            return NotKnown((_that("not-listed"),), "unknown-name")
        since = now or self._start_without_clock(built)
        events = list(islice(self.matching(since, asked, period), MOST_ROWS + 1))
        coming = events or list(islice(self.matching(since, replace(asked, place=None)), MOST_ROWS + 1))
        grid = Grid(_that("title"), tuple(_row(event, now) for event in coming), _HEADER) if coming else None
        held_in: tuple[Entry, ...] = ()
        if asked.titles and coming:
            held_in = tuple(filter(None, [self._places[coming[0].place]]))
            sentences = self._dates_of_title(coming, period, now, as_asked=bool(events))
        elif asked.titles:
            sentences = [_that("no-more-dates")]
        else:
            sentences = self._listing(events, period, now) if events else [self._nothing(asked.place, period, now)]
        phrases = [_that("phrase", title=event.title, when=_when(event, now)) for event in events[:MOST_SAID]]
        phrases += [_that("more-phrase")] * (len(events) > MOST_SAID)
        phrase = Listing(phrases) if phrases else _that("nothing-phrase")
        return Found(Filling(phrase, sentences=tuple(sentences)), grid, held_in)

    def openings(self, period: Period, now: datetime) -> tuple[Statement, Statement]:
        """The first sentence of a full list and of an empty one, for the voice to render ahead."""
        return _whats_on(period, now), self._nothing(None, period, now)

    def _dates_of_title(
        self, events: list[Event], period: Period | None, now: datetime | None, as_asked: bool
    ) -> list[Statement]:
        first, *later = events[:MOST_DATES_SAID]
        if now is None:
            sentences = [_that("with-dates")]
        elif as_asked:
            sentences = [_whats_on(period, now) if period else _that("next")]
        else:
            sentences = [_that("not-then" if period else "not-there"), _that("next")]
        sentences.append(self._sentence(first, now))
        if first.description:
            sentences.append(_that("description", text=first.description))
        more = [_that("more")] * (len(events) > MOST_DATES_SAID)
        if later and all((event.title, event.place) == (first.title, first.place) for event in later):
            return [*sentences, _that("also", when=Listing(_when(event, now) for event in later)), *more]
        return sentences + [self._sentence(event, now) for event in later] + more

    def _listing(self, events: list[Event], period: Period | None, now: datetime | None) -> list[Statement]:
        opening = _whats_on(period, now) if period and now else _that("coming-up" if now else "with-dates")
        only_day = period.days[0] if period and len(period.days) == 1 else None
        if period is None:  # one date each, or a daily class would be all there is
            events = [event for at, event in enumerate(events) if event.title not in (e.title for e in events[:at])]
        said = [self._sentence(event, now, with_day=event.starts.date() != only_day) for event in events[:MOST_SAID]]
        return [opening, *said, *([_that("more")] if len(events) > MOST_SAID else [])]

    def _nothing(self, entry: Entry | None, period: Period | None, now: datetime | None) -> Statement:
        place = self._names.as_subject(entry) if entry else None
        if period and now:
            return _that("nothing-then", place=place, when=_period(period, now))
        return _that("nothing-there" if place else "none-coming", place=place)

    def _sentence(self, event: Event, now: datetime | None, with_day: bool = True) -> Statement:
        entry = self._places[event.place]
        place = self._names.as_subject(entry) if entry else Name(event.place) if event.place else None
        return _that("one", title=event.title, when=_when(event, now, with_day), place=place)

    def matching(self, since: datetime, asked: EventMention, period: Period | None = None) -> Iterator[Event]:
        windows = _windows(period) if period else [(since, datetime.max)]
        if period and period.days[-1] < since.date():  # a past day was asked for
            since = windows[0][0]
        since, until = max(since, windows[0][0]), windows[-1][1]

        def is_wanted(event: Event) -> bool:
            named = event.title in asked.titles if asked.titles else event.title not in asked.unwanted
            return named and (not asked.place or self._places[event.place] == asked.place)

        single = islice(self._events, bisect_right(self._all_over_by, since), None)
        single_in_time = takewhile(lambda event: event.starts < until, single)
        repeated = occurrences(list(filter(is_wanted, self._series)), since, until)
        for event in heapq.merge(filter(is_wanted, single_in_time), repeated, key=lambda event: event.starts):
            if any(event.starts < end and _end(event) > max(start, since) for start, end in windows):
                yield event

    def _start_without_clock(self, built: date) -> datetime:
        start = datetime.combine(built, time())
        goes_on = self._all_over_by and self._all_over_by[-1] > start
        return start if goes_on or any(occurrences(self._series, start, datetime.max)) else datetime.min


def occurrences(series: Sequence[Event], since: datetime, until: datetime) -> Iterator[Event]:
    """Of events that repeat, in order."""

    def times(at: int, event: Event) -> Iterator[tuple[datetime, int, datetime | None]]:
        last_year = min(max(since, event.starts).year + YEARS_AHEAD, until.year + 1)
        for starts, ends in event.repeats.times(event.starts, event.ends, since, last_year) if event.repeats else ():
            if starts >= until:
                return
            if (ends or starts) + DAY > since:
                yield starts, at, ends

    for starts, at, ends in heapq.merge(*(times(at, event) for at, event in enumerate(series))):
        yield replace(series[at], starts=starts, ends=ends, repeats=None)


def _that(id: str, /, **values: Value) -> Statement:
    return Statement(f"events.{id}", **values)


def _whats_on(period: Period, now: datetime) -> Statement:
    by_its_days = period.label is None and period.days[0] != now.date()
    return _that("on-on-days" if by_its_days else "on-in-period", when=_period(period, now))


def _period(period: Period, now: datetime) -> Statement:
    if period.part and period.days == (now.date(),):
        return Statement(f"period.part-of-today.{period.part}")
    days = period.label or Statement("period.days", days=Listing((Day(day, now.date()) for day in period.days), "or"))
    return (
        Statement("period.with-part", days=days, part=Statement(f"period.part.{period.part}")) if period.part else days
    )


def _when(event: Event, now: datetime | None, with_day: bool = True) -> Statement:
    today = now.date() if now else None
    day, begun = Day(event.starts.date(), today), now is not None and event.starts <= now < (event.ends or event.starts)
    if _is_long(event):
        return _that("when.until" if begun else "when.from-until", first=day, last=Day(_last_day(event), today))
    if event.all_day:
        return _that("when.day" if with_day else "when.all-day", day=day)
    if begun and event.ends:
        return _that("when.now-until", time=event.ends.time())
    return _that("when.day-at" if with_day else "when.at", day=day, time=event.starts.time())


def _row(event: Event, now: datetime | None) -> tuple[Value, str, str]:
    year = now is None or event.starts.year != now.year
    when: Value = Date(event.starts.date(), year=year)
    if _is_long(event):
        when = Statement("range", first=when, last=Date(_last_day(event), year=year))
    elif not event.all_day:
        starts = event.starts.time()
        when = _that(
            "cell", day=when, times=Statement("range", first=starts, last=event.ends.time()) if event.ends else starts
        )
    return when, event.title, event.place


def _is_long(event: Event) -> bool:
    return event.ends is not None and event.ends - event.starts > DAY


def _last_day(event: Event) -> date:
    return (event.ends - timedelta(microseconds=1) if event.ends else event.starts).date()


def _end(event: Event) -> datetime:
    if event.ends and event.ends > event.starts:
        return event.ends
    return event.starts + (DAY if event.all_day else ASSUMED_LENGTH)


def _windows(period: Period) -> list[tuple[datetime, datetime]]:
    start, end = (timedelta(hours=hour) for hour in period.hours)
    return [(midnight + start, midnight + end) for midnight in (datetime.combine(day, time()) for day in period.days)]
