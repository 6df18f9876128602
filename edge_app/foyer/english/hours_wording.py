"""Opening hours in words, and what a question about them asks for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby

from foyer.english.calendar_words import CalendarWords, weekday_name
from foyer.english.phrases import as_sentence, capitalised, is_plural, joined

Times = tuple[tuple[time, time], ...]  # one day's openings and closings; empty when closed
Week = Mapping[int, Times]  # by weekday

USUAL_HOURS = "Here are the usual hours."
COMING_HOURS = "Here are the hours for the next seven days."
SPECIAL_HOURS = "Here are the special hours."
NO_SPECIAL_HOURS = "I have no special hours listed, so please check with staff."
SOME_DATES_DIFFER = "The hours differ on some dates."
VENUE_DIFFERS = "Our own hours are different that day, so please check with staff."
NONE_FOR_THEN = "I have no hours listed for then."
NO_HOURS = "Sorry, I don't know the opening hours."
STOCK = (
    *(USUAL_HOURS, COMING_HOURS, SPECIAL_HOURS, NO_SPECIAL_HOURS),
    *(SOME_DATES_DIFFER, VENUE_DIFFERS, NONE_FOR_THEN, NO_HOURS),
)
HEADER = ("Day", "Hours")

_ASKS_FOR_WEEK = re.compile(r"\b(?:hours|times|days|timetable|every ?day|usually|normally|evenings|mornings)\b")
_ASKS_FOR_OPENING = re.compile(
    r"\b(?:hours|times)\b|\b(?:when|what time|how early)\b.*\bopen(?:s|ing)?\b(?! (?:un)?til)"
)
_ASKS_FOR_CLOSING = re.compile(r"\b(?:closes?|closing|shuts?|until|till?|how late)\b")
_ASKS_FOR_HOLIDAYS = re.compile(r"\bholidays?\b")


def asks_for_week(question: Sequence[str]) -> bool:
    return bool(_ASKS_FOR_WEEK.search(" ".join(question)))


def asks_for_opening_time(question: Sequence[str]) -> bool:
    return bool(_ASKS_FOR_OPENING.search(" ".join(question)))


def asks_for_closing_time(question: Sequence[str]) -> bool:
    return bool(_ASKS_FOR_CLOSING.search(" ".join(question)))


def asks_for_holidays(question: Sequence[str]) -> bool:
    return bool(_ASKS_FOR_HOLIDAYS.search(" ".join(question)))


@dataclass(frozen=True)
class HoursWording:
    calendar: CalendarWords
    place: str | None = None  # as it reads in a sentence; None: the venue, which speaks as "we"

    @property
    def title(self) -> str:
        return f"Opening hours of {self.place}" if self.place else "Opening hours"

    def unknown(self) -> str:
        return f"Sorry, I don't know the opening hours of {self.place}." if self.place else NO_HOURS

    def as_written(self, hours: str) -> str:
        return f"{self.title}: {as_sentence(hours)}"

    def now(self, is_open: bool) -> str:
        return f"{self._is} {'open' if is_open else 'closed'} now."

    def never_closes(self) -> str:
        return f"{self._does('stay')} open day and night."

    def closes(self, moment: datetime, now: datetime) -> str:
        day = "" if moment - now < timedelta(hours=20) else f" on {self.calendar.day(moment.date(), now.date())}"
        return f"{self._does('close')}{day} at {self.calendar.clock(moment)}."

    def reopens(self, moment: datetime, today: date) -> str:
        day = self.calendar.on_day(moment.date(), today)
        return f"{self._does('open')} again {day} at {self.calendar.clock(moment)}."

    def later(self, times: Times, day: str = "") -> str:
        return f"{self._does('open')} again {f'{day} ' if day else ''}{self._from_to(times)}."

    def today(self, times: Times) -> str:
        return f"Today's hours are {self.times(times)}."

    def none_of_its_own(self) -> str:
        return f"I have no separate hours for {self.place}, so here are our own."

    def on(self, days: str, times: Times, usually: bool = False) -> str:
        subject = f"{self._is} usually" if usually else self._is
        return f"{subject} open {days} {self._from_to(times)}." if times else f"{subject} closed {days}."

    def hours_from(self, first: date) -> str:
        return f"Here are the hours for the week from {self.calendar.long_date(first)}."

    def week(self, week: Week) -> list[str]:
        """The sentences name no place, so that the voice renders each once for all places."""
        return [
            f"{capitalised(days)}, {self.times(times)}." if times else f"Closed {self._on(days)}."
            for days, times in self._alike(week)
        ]

    def week_phrase(self, week: Week) -> str:
        """It follows the author's "We are open ..."."""
        open_days = [f"{self._on(days)} {self._from_to(times)}" for days, times in self._alike(week) if times]
        return joined(open_days) if open_days else "on no day of the week"

    def dated(self, first: date | None, last: date | None, week: Week) -> tuple[str, str]:
        """The dates of special hours, and the hours."""
        alike = self._alike(week)
        days_to_name = min(7, (last - first).days + 1) if first and last else 7
        hours = "; ".join(f"{days}, {self.times(times)}" for days, times in alike)
        if len(alike) == 1 and len(week) >= days_to_name:
            hours = self.times(alike[0][1])
        return capitalised(self.calendar.dates(first, last)), hours

    def times(self, times: Times) -> str:
        if times == ((time(), time()),):
            return "open all day"
        clock = self.calendar.clock
        return joined([f"{clock(opens)} to {clock(closes)}" for opens, closes in times]) if times else "closed"

    def _from_to(self, times: Times) -> str:
        return "around the clock" if times == ((time(), time()),) else f"from {self.times(times)}"

    @property
    def _is(self) -> str:
        return f"{capitalised(self.place)} {'are' if is_plural(self.place) else 'is'}" if self.place else "We're"

    def _does(self, verb: str) -> str:
        if not self.place:
            return f"We {verb}"
        return f"They {verb}" if is_plural(self.place) else f"It {verb}s"

    @staticmethod
    def _on(days: str) -> str:
        return days if days == "every day" or " to " in days else f"on {days}"

    @staticmethod
    def _alike(week: Week) -> list[tuple[str, Times]]:
        """Names the days that share their hours, the closed ones last."""
        weekdays: dict[Times, list[int]] = {}
        for weekday in sorted(week, key=lambda weekday: (not week[weekday], weekday)):
            weekdays.setdefault(week[weekday], []).append(weekday)
        return [(_weekdays_in_words(days), times) for times, days in weekdays.items()]


def _weekdays_in_words(weekdays: Sequence[int]) -> str:
    if len(weekdays) == 7:
        return "every day"
    names: list[str] = []
    for _, neighbours in groupby(enumerate(weekdays), lambda pair: pair[1] - pair[0]):
        run = [weekday_name(weekday) for _, weekday in neighbours]
        names += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return joined(names)
