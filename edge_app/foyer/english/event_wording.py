"""Events in words, and what a question about them names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from foyer.core.venue import Event
from foyer.english.calendar_words import CalendarWords
from foyer.english.cues import number_stems, stem, telling_words
from foyer.english.days import MONTHS, WEEKDAYS, Period
from foyer.english.phrases import capitalised, joined

COMING_UP = "Here's what's coming up."
WITH_DATES = "Here are the events, with their dates."
NEXT = "Here's the next one."
NOT_THEN = "It isn't listed for then."
NOT_THERE = "It isn't listed there."
NONE_COMING = "There's nothing coming up in the programme."
NO_MORE_DATES = "There are no more dates listed for that."
NOT_LISTED = "Sorry, I can't find that in the programme."
MORE = "There's more besides."
STOCK = (COMING_UP, WITH_DATES, NEXT, NOT_THEN, NOT_THERE, NONE_COMING, NO_MORE_DATES, NOT_LISTED, MORE)
COMMON_PERIODS = ("today", "tomorrow", "tonight", "this weekend", "this week", "next week")
HEADER = ("When", "What", "Where")
TITLE = "What's on"
NOTHING = "nothing"

# Found in many a title and many a question, so they pick out no event by themselves.
_GENERAL_WORDS = (
    "when when's where where's who which why how time times next last first up coming upcoming going happening happen "
    "any anything something else other some all more start starts starting begin begins finish end ends run running "
    "event activity class lesson session club group meeting course workshop programme program schedule timetable list "
    "thing day week month weekend morning afternoon evening night today tonight tomorrow now later soon here "
    "you your you've got has get go come join see tell show know be with from by out open new special good fun "
    "planned scheduled held take place doing there's few couple hour year fortnight after before during "
    "centre center building"
)
_NAMES_AN_EVENT = re.compile(
    r"\b(?:next|when(?: is| are| does|'s)|what time (?:is|are|does)) (?:(?:the|your|a|next) )*(?P<name>\w+)"
)


def general_stems(venue_name: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, [*_GENERAL_WORDS.split(), *WEEKDAYS, *MONTHS, *venue_name])) | number_stems()


def event_named(question: Sequence[str]) -> set[str]:
    """The "pilates" of "when is the next pilates class?"."""
    return telling_words(match["name"] for match in _NAMES_AN_EVENT.finditer(" ".join(question)))


def whats_on(when: str) -> str:
    return f"Here's what's on {when}." if not when.startswith("on ") else f"Here's what's {when}."


def nothing_on(when: str, place: str = "") -> str:
    return " ".join(filter(None, ["There's nothing listed", place and f"in {place}", when])) + "."


@dataclass(frozen=True)
class EventWording:
    calendar: CalendarWords
    now: datetime | None

    def period(self, period: Period, now: datetime) -> str:
        days = (self.calendar.on_day(day, now.date()) for day in period.days)
        return period.label or f"{joined(list(days), 'or')} {period.part}".rstrip()

    def phrase(self, event: Event, with_day: bool = True) -> str:
        return f"{event.title.rstrip('.')}, {self._when(event, with_day)}"

    def sentence(self, event: Event, place: str, with_day: bool = True) -> str:
        return capitalised(self.phrase(event, with_day)) + (f", in {place}." if place else ".")

    def also(self, events: Iterable[Event]) -> str:
        return f"It's also {joined([self._when(event, with_day=True) for event in events])}."

    def row(self, event: Event) -> tuple[str, str, str]:
        first, last = event.starts.date(), _last_moment(event).date()
        year = self.now is None or first.year != self.now.year
        when = self.calendar.long_date(first, year)
        if _is_long(event):
            when += f" to {self.calendar.long_date(last, year)}"
        elif not event.all_day:
            when += ", " + " to ".join(self.calendar.clock(moment) for moment in (event.starts, event.ends) if moment)
        return when, event.title, event.place

    def _when(self, event: Event, with_day: bool) -> str:
        calendar, today = self.calendar, self.now.date() if self.now else None
        begun = self.now is not None and event.starts <= self.now < (event.ends or event.starts)
        if _is_long(event):
            until = f"until {calendar.day(_last_moment(event).date(), today)}"
            return until if begun else f"from {calendar.day(event.starts.date(), today)} {until}"
        day = calendar.on_day(event.starts.date(), today)
        if event.all_day:
            return day if with_day else "all day"
        if begun and event.ends:
            return f"on now until {calendar.clock(event.ends)}"
        return f"{day} at {calendar.clock(event.starts)}" if with_day else f"at {calendar.clock(event.starts)}"


def _is_long(event: Event) -> bool:
    return event.ends is not None and event.ends - event.starts > timedelta(days=1)


def _last_moment(event: Event) -> datetime:
    return event.ends - timedelta(microseconds=1) if event.ends else event.starts
