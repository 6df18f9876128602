"""Chooses what to say about one place's opening hours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from foyer.answering.lookups.timetable import DAY, Season, Timetable
from foyer.answering.question import NotKnown, Question, Told
from foyer.core.reply import Table
from foyer.english import hours_wording as say
from foyer.english.calendar_words import weekday_name
from foyer.english.days import ANY_DAY, Period, run_of_days
from foyer.english.hours_wording import HoursWording, Week
from foyer.english.phrases import capitalised

MOST_DAYS_SAID_SINGLY = 4  # more are said as a week
MOST_SEASONS_SAID = 3
MOST_SEASONS_SHOWN = 6


@dataclass(frozen=True)
class OpeningHours:
    timetable: Timetable
    wording: HoursWording
    venue: Timetable | None = None  # the venue's own, when this is a place's

    def tell(self, question: Question, now: datetime | None, built: date, as_phrase: bool) -> Told | NotKnown:
        """`built` stands in for today when choosing which special hours to show with no clock."""
        if now is None:
            return self._without_clock(built, as_phrase)
        today = now.date()
        period = question.period(today)
        if not all(map(self.timetable.knows, period.days)) if period else self.timetable.is_open(now) is None:
            seasons = self._season_sentences(self._seasons_from(today))
            return NotKnown(" ".join([say.NONE_FOR_THEN, *seasons]), "missing-fact")
        table = self._table(period.days[0] if period and not 0 <= (period.days[0] - today).days < 7 else today)
        if period is None and say.asks_for_holidays(question.words):
            sentences, table = self._holidays(today), self._usual_table(today)
        elif period is None and say.asks_for_week(question.words):
            sentences = [] if as_phrase else self._coming_week(now)
        elif period is None or (period.days == (today,) and not period.holiday):
            sentences = self._now(now, question.words)
        else:
            sentences = self._days(period, today)
        text = " ".join(sentences)
        if as_phrase:
            return Told(self.wording.week_phrase(self._week_from(today)), table, afterword=text)
        return Told(text, table)

    def usual_sentences(self) -> Iterator[str]:
        """What is said of an ordinary week, for the voice to render ahead."""
        yield from (self.wording.now(True), self.wording.now(False))
        for weekday, times in self.timetable.usual.items():
            yield self.wording.on(f"on {weekday_name(weekday)}", times)
        yield from self.wording.week(self.timetable.usual)
        for opens, closes in self.timetable.without_seasons.spans(ANY_DAY, 7):
            yield from (self.wording.closes(closes, opens), self.wording.reopens(opens, opens.date() - DAY))

    def _now(self, now: datetime, asked: Sequence[str]) -> list[str]:
        today, until = now.date(), self.timetable.open_until(now)
        times = self.timetable.times(today)
        later = tuple(span for span in times if datetime.combine(today, span[0]) > (until or now))
        yet_to_open = all(opens > now.time() for opens, _ in times)  # so if it is open, that began yesterday
        for day in (today - DAY, today) if until and yet_to_open else (today,):
            if self._in_doubt(day):
                return [self._day(day, today), say.VENUE_DIFFERS]
        if until == datetime.max:
            more = [self.wording.never_closes()]
        elif until and (yet_to_open or not say.asks_for_opening_time(asked)):
            more = [self.wording.closes(until, now), *([self.wording.later(later)] if later else [])]
        elif until or (later and yet_to_open):
            more = [self.wording.today(times)]
        elif later:
            more = [self.wording.later(later)]
        else:
            more = self._reopening(now, today, with_closing=say.asks_for_closing_time(asked))
        return [self.wording.now(until is not None), *more]

    def _reopening(self, after: datetime, today: date, with_closing: bool = False) -> list[str]:
        opens = self.timetable.next_opening(after)
        if opens is None:
            return []
        day = opens.date()
        if with_closing:
            sentence = self.wording.later(self.timetable.times(day), self.wording.calendar.on_day(day, today))
        else:
            sentence = self.wording.reopens(opens, today)
        return [sentence, say.VENUE_DIFFERS] if self._in_doubt(day) else [sentence]

    def _days(self, period: Period, today: date) -> list[str]:
        days = period.days
        if len(days) > MOST_DAYS_SAID_SINGLY:
            week = {day.weekday(): self.timetable.times(day) for day in days[:7]}
            sentences = [self.wording.hours_from(days[0]), *self.wording.week(week)]
            if any(self.timetable.times(day) != week[day.weekday()] or self._in_doubt(day) for day in days):
                sentences.append(say.SOME_DATES_DIFFER)
            return sentences
        unlisted = [day for day in days if period.holiday and not self.timetable.season_of(day)]
        sentences = [self._day(day, today, usually=day in unlisted) for day in days]
        if any(map(self._in_doubt, days)):
            return [*sentences, say.VENUE_DIFFERS]
        if any(map(self.timetable.times, unlisted)):
            return [*sentences, say.NO_SPECIAL_HOURS]
        if days[-1] >= today and not period.holiday and not any(map(self.timetable.times, days)):
            sentences += self._reopening(datetime.combine(days[-1], time()), today)
        return sentences

    def _day(self, day: date, today: date, usually: bool = False) -> str:
        calendar, times = self.wording.calendar, self.timetable.times(day)
        if times and (usually or self._in_doubt(day)):
            return self.wording.on(calendar.on_day(day, today), times, usually=True)
        # An exception is given with its date, so that nobody takes it for the rule.
        dated = self.timetable.is_unusual(day) and 0 < (day - today).days < 7
        return self.wording.on(f"on {calendar.long_date(day)}" if dated else calendar.on_day(day, today), times)

    def _in_doubt(self, day: date) -> bool:
        """Whether the venue's special hours may shut this place, which its usual hours suggest is inside it."""
        venue = self.venue
        if venue is None or self.timetable.season_of(day) or not venue.is_unusual(day):
            return False
        return any(
            venue.without_seasons.open_throughout(*span) and not venue.open_throughout(*span)
            for span in self.timetable.spans(day)
        )

    def _coming_week(self, now: datetime) -> list[str]:
        days = run_of_days(now.date(), 7)
        week = self.wording.week(self._week_from(now.date()))
        if any(map(self._in_doubt, days)):
            return [say.COMING_HOURS, *week, say.SOME_DATES_DIFFER]
        status = self.wording.now(self.timetable.open_until(now) is not None)
        if not any(map(self.timetable.times, days)):
            return [status, *self._reopening(now, now.date(), with_closing=True)]
        return [status, say.COMING_HOURS if any(map(self.timetable.is_unusual, days)) else say.USUAL_HOURS, *week]

    def _holidays(self, today: date) -> list[str]:
        if seasons := self._seasons_from(today):
            return [say.SPECIAL_HOURS, *self._season_sentences(seasons)]
        return [say.NO_SPECIAL_HOURS, say.USUAL_HOURS, *self.wording.week(self.timetable.usual)]

    def _without_clock(self, built: date, as_phrase: bool) -> Told:
        usual, table = self.timetable.usual, self._usual_table(built)
        if not usual:
            seasons = self._seasons_from(built) or self.timetable.seasons
            return Told(" ".join(self._season_sentences(seasons)), table)
        differing = self._seasons_from(built) or (self.venue and self.venue.seasons)
        caveat = [say.SOME_DATES_DIFFER] if differing else []
        if as_phrase:
            return Told(self.wording.week_phrase(usual), table, afterword=" ".join(caveat))
        return Told(" ".join([say.USUAL_HOURS, *self.wording.week(usual), *caveat]), table)

    def _seasons_from(self, day: date) -> list[Season]:
        return [season for season in self.timetable.seasons if (season.last or date.max) >= day]

    def _season_sentences(self, seasons: Sequence[Season]) -> list[str]:
        return [f"{dates}: {hours}." for dates, hours in self._season_rows(seasons[:MOST_SEASONS_SAID])]

    def _season_rows(self, seasons: Sequence[Season]) -> list[tuple[str, str]]:
        return [self.wording.dated(season.first, season.last, season.week) for season in seasons]

    def _week_from(self, first: date) -> Week:
        return {day.weekday(): self.timetable.times(day) for day in self._known_days(first)}

    def _known_days(self, first: date) -> list[date]:
        return [day for day in run_of_days(first, 7) if self.timetable.knows(day)]

    def _table(self, first: date) -> Table:
        days = self._known_days(first)
        return self._tabulated(
            [(self.wording.calendar.long_date(day), self.wording.times(self.timetable.times(day))) for day in days]
        )

    def _usual_table(self, today: date) -> Table:
        rows = [(weekday_name(weekday), self.wording.times(times)) for weekday, times in self.timetable.usual.items()]
        return self._tabulated(rows + self._season_rows(self._seasons_from(today)[:MOST_SEASONS_SHOWN]))

    def _tabulated(self, rows: list[tuple[str, str]]) -> Table:
        return Table(self.wording.title, tuple((day, capitalised(hours)) for day, hours in rows), say.HEADER)
