"""Chooses what to say about one place's opening hours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from foyer.answering.lookups.periods import DAY, WEEK, Period, run_of_days
from foyer.answering.lookups.results import Found, NotKnown
from foyer.answering.lookups.timetable import Season, Timetable, Week
from foyer.language.cues import HoursAspect
from foyer.language.statements import (
    Date,
    DateRange,
    Day,
    Filling,
    Grid,
    Listing,
    Name,
    OpeningTimes,
    Statement,
    Times,
    Value,
    Weekdays,
)
from foyer.understanding.question import Question

MOST_DAYS_SAID_SINGLY = 4  # more are said as a week
MOST_SEASONS_SAID = 3
SOON = timedelta(hours=20)  # a closing time further off is given with its day
A_MONDAY = date(2001, 1, 1)


@dataclass(frozen=True)
class OpeningHours:
    timetable: Timetable
    place: Name | None = None  # None: the venue
    venue: Timetable | None = None  # the venue's own, when this is a place's

    def look_up(self, question: Question, period: Period | None, now: datetime | None, built: date) -> Found | NotKnown:
        """`built` stands in for today when choosing which special hours to show with no clock."""
        if now is None:
            return self._without_clock(built)
        today, aspects = now.date(), question.hours_aspects
        if not all(map(self.timetable.knows, period.days)) if period else self.timetable.is_open(now) is None:
            return NotKnown((self._that("none-for-then"), *_season_sentences(self._seasons_from(today))))
        grid = self._grid(period.days[0] if period and not 0 <= (period.days[0] - today).days < 7 else today)
        phrase = _week_phrase(self._week_from(today))
        if period is None and "holidays" in aspects:
            sentences, grid = self._holidays(today), self._usual_grid(today)
        elif period is None and "week" in aspects:
            return Found(Filling(phrase, sentences=tuple(self._coming_week(now))), grid)
        elif period is None or (period.days == (today,) and not period.holiday):
            sentences = self._now(now, aspects)
        else:
            sentences = self._days(period, today)
        return Found(Filling(phrase, tuple(sentences), tuple(sentences)), grid)

    def usual_statements(self) -> Iterator[Statement]:
        """What is said of an ordinary week, for the voice to render ahead."""
        yield from (self._status(True), self._status(False))
        for weekday, times in self.timetable.usual.items():
            yield self._on(Day(A_MONDAY + weekday * DAY, A_MONDAY + (weekday - 1) * DAY), times)
        yield from _week_sentences(self.timetable.usual)
        for opens, closes in self.timetable.without_seasons.spans(A_MONDAY, 7):
            yield from (self._closes(closes, opens), self._reopens(opens, opens.date() - DAY))

    def _now(self, now: datetime, aspects: frozenset[HoursAspect]) -> list[Statement]:
        today, until = now.date(), self.timetable.open_until(now)
        times = self.timetable.times(today)
        later = tuple(span for span in times if datetime.combine(today, span[0]) > (until or now))
        again = [self._that("later", times=OpeningTimes(later))] if later else []
        yet_to_open = all(opens > now.time() for opens, _ in times)  # so if it is open, that began yesterday
        for day in (today - DAY, today) if until and yet_to_open else (today,):
            if self.in_doubt(day):
                return [self._day(day, today), self._that("venue-differs")]
        if until == datetime.max:
            more = [self._that("never-closes")]
        elif until and (yet_to_open or "opening" not in aspects):
            more = [self._closes(until, now), *again]
        elif until or (later and yet_to_open):
            more = [self._that("today", times=OpeningTimes(times))]
        else:
            more = again or self._reopening(now, today, with_closing="closing" in aspects)
        return [self._status(until is not None), *more]

    def _reopening(self, after: datetime, today: date, with_closing: bool = False) -> list[Statement]:
        opens = self.timetable.next_opening(after)
        if opens is None:
            return []
        day = opens.date()
        if with_closing:
            sentence = self._that("later-on", day=Day(day, today), times=OpeningTimes(self.timetable.times(day)))
        else:
            sentence = self._reopens(opens, today)
        return [sentence, self._that("venue-differs")] if self.in_doubt(day) else [sentence]

    def _days(self, period: Period, today: date) -> list[Statement]:
        days = period.days
        if len(days) > MOST_DAYS_SAID_SINGLY and len({day.weekday() for day in days}) > 1:
            week = {day.weekday(): self.timetable.times(day) for day in days if day < days[0] + WEEK}
            sentences = [self._that("week-from", first=Date(days[0])), *_week_sentences(week)]
            if any(self.timetable.times(day) != week[day.weekday()] or self.in_doubt(day) for day in days):
                sentences.append(self._that("some-dates-differ"))
            return sentences
        unlisted = [day for day in days if period.holiday and not self.timetable.season_of(day)]
        sentences = [self._day(day, today, usually=day in unlisted) for day in days]
        if any(map(self.in_doubt, days)):
            return [*sentences, self._that("venue-differs")]
        if any(map(self.timetable.times, unlisted)):
            return [*sentences, self._that("no-special")]
        if days[-1] >= today and not period.holiday and not any(map(self.timetable.times, days)):
            sentences += self._reopening(datetime.combine(days[-1], time()), today)
        return sentences

    def _day(self, day: date, today: date, usually: bool = False) -> Statement:
        times = self.timetable.times(day)
        if times and (usually or self.in_doubt(day)):
            return self._that("usually-open-on", day=Day(day, today), times=OpeningTimes(times))
        # An exception is given with its date, so that nobody takes it for the rule.
        return self._on(Day(day, today, dated=self.timetable.is_unusual(day)), times)

    def in_doubt(self, day: date) -> bool:
        """Whether the venue's special hours may shut this place, which its usual hours suggest is inside it."""
        venue = self.venue
        if venue is None or self.timetable.season_of(day) or not venue.is_unusual(day):
            return False
        return any(
            venue.without_seasons.open_throughout(*span) and not venue.open_throughout(*span)
            for span in self.timetable.spans(day)
        )

    def _coming_week(self, now: datetime) -> list[Statement]:
        days = run_of_days(now.date(), 7)
        week = _week_sentences(self._week_from(now.date()))
        if any(map(self.in_doubt, days)):
            return [self._that("coming"), *week, self._that("some-dates-differ")]
        status = self._status(self.timetable.open_until(now) is not None)
        if not any(map(self.timetable.times, days)):
            return [status, *self._reopening(now, now.date(), with_closing=True)]
        return [status, self._that("coming" if any(map(self.timetable.is_unusual, days)) else "usual"), *week]

    def _holidays(self, today: date) -> list[Statement]:
        if seasons := self._seasons_from(today):
            return [self._that("special"), *_season_sentences(seasons)]
        return [self._that("no-special"), self._that("usual"), *_week_sentences(self.timetable.usual)]

    def _without_clock(self, built: date) -> Found:
        usual, grid = self.timetable.usual, self._usual_grid(built)
        if not usual:
            sentences = tuple(_season_sentences(self._seasons_from(built) or self.timetable.seasons))
            return Found(Filling(self._that("some-days-phrase"), sentences, sentences), grid)
        differing = self._seasons_from(built) or (self.venue and self.venue.seasons)
        caveat = (self._that("some-dates-differ"),) if differing else ()
        return Found(
            Filling(_week_phrase(usual), caveat, (self._that("usual"), *_week_sentences(usual), *caveat)), grid
        )

    def _seasons_from(self, day: date) -> list[Season]:
        return [season for season in self.timetable.seasons if (season.last or date.max) >= day]

    def _week_from(self, first: date) -> Week:
        return {day.weekday(): self.timetable.times(day) for day in self._known_days(first)}

    def _known_days(self, first: date) -> list[date]:
        return [day for day in run_of_days(first, 7) if self.timetable.knows(day)]

    def _grid(self, first: date) -> Grid:
        return self._titled([(Date(day), OpeningTimes(self.timetable.times(day))) for day in self._known_days(first)])

    def _usual_grid(self, today: date) -> Grid:
        week = [(Weekdays((weekday,)), OpeningTimes(times)) for weekday, times in self.timetable.usual.items()]
        return self._titled([*week, *map(_season_row, self._seasons_from(today))])

    def _titled(self, rows: list[tuple[Value, Value]]) -> Grid:
        return Grid(self._that("title"), tuple(rows), (self._that("day-column"), self._that("hours-column")))

    def _status(self, is_open: bool) -> Statement:
        return self._that("open-now" if is_open else "closed-now")

    def _on(self, day: Day, times: Times) -> Statement:
        return self._that("open-on" if times else "closed-on", day=day, times=OpeningTimes(times))

    def _closes(self, moment: datetime, now: datetime) -> Statement:
        day = Day(moment.date(), now.date())
        return self._that("closes" if moment - now < SOON else "closes-on", day=day, time=moment.time())

    def _reopens(self, moment: datetime, today: date) -> Statement:
        return self._that("reopens", day=Day(moment.date(), today), time=moment.time())

    def _that(self, id: str, /, **values: Value) -> Statement:
        return Statement(f"hours.{id}", place=self.place, **values)


def _alike(week: Week) -> list[tuple[Weekdays, OpeningTimes]]:
    """The days that share their hours, the closed ones last."""
    weekdays: dict[Times, list[int]] = {}
    for weekday in sorted(week, key=lambda weekday: (not week[weekday], weekday)):
        weekdays.setdefault(week[weekday], []).append(weekday)
    return [(Weekdays(tuple(days)), OpeningTimes(times)) for times, days in weekdays.items()]


def _week_sentences(week: Week) -> list[Statement]:
    return [
        Statement("hours.days-open" if times.times else "hours.days-closed", days=days, times=times)
        for days, times in _alike(week)
    ]


def _week_phrase(week: Week) -> Value:
    open_days = [Statement("hours.days-phrase", days=days, times=times) for days, times in _alike(week) if times.times]
    return Listing(open_days) if open_days else Statement("hours.no-days-phrase")


def _season_sentences(seasons: Sequence[Season]) -> list[Statement]:
    rows = map(_season_row, seasons[:MOST_SEASONS_SAID])
    more = [Statement("hours.more-seasons")] * (len(seasons) > MOST_SEASONS_SAID)
    return [Statement("hours.season", dates=dates, hours=hours) for dates, hours in rows] + more


def _season_row(season: Season) -> tuple[Value, Value]:
    alike, dates = _alike(season.week), DateRange(season.first, season.last)
    if len(alike) == 1 and len(season.week) >= min(7, season.length.days + 1):
        return dates, alike[0][1]
    return dates, Listing((Statement("hours.season-days", days=days, times=times) for days, times in alike), "pause")
