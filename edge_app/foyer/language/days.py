"""Finds the day that a visitor names, from a language's `days.toml`. Working out its date is left to answering."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Literal

from foyer.language.calendar import Calendar
from foyer.language.text import TextRules, Token

Form = Literal[
    "date",
    "day-of-month",
    "holiday",
    "from-today",
    "days-ahead",
    "weekdays",
    "weekend",
    "week",
    "workdays",
    "month",
    "unclear",
]
PartOfDay = Literal["morning", "afternoon", "evening", "night"]
LEAP_YEAR = 2000
_IN_FIGURES = re.compile(
    r"\b(?:(20\d\d)-(\d\d)-(\d\d)|(?!24/7\b)(\d\d?)(?:/|[.-](?=\d\d?[.-]\d))(\d\d?)(?:[/.-](?:20)?(\d\d))?)\b"
)
_SLOT = re.compile(r"<(\w+)>")


@dataclass(frozen=True)
class Holiday:
    """Days counted from one that the `holidays` package lists for a country, or else from a fixed date."""

    country: str = ""
    listed_as: str = ""
    offset: int = 0
    length: int = 1
    called: str = ""  # where it has several days


@dataclass(frozen=True)
class DayExpression:
    """A day or several, as the visitor put it. Each form uses some of the fields."""

    form: Form
    day: int = 0
    month: int = 0
    year: int = 0  # since 2000
    weekdays: tuple[int, ...] = ()  # Monday is 0
    which: Literal["this", "next", "last", "next-week"] = "this"
    count: int = 0
    unit: int = 1  # days
    later: int = 0  # weeks, as in "a week on Saturday"
    nth: int = 0  # of a weekday in its month; -1 for the last
    holiday: Holiday | None = None
    part: PartOfDay | None = None
    hours: tuple[int, int] | None = None  # of that part, where the language has its own


@dataclass(frozen=True)
class DayMention:
    span: range  # of words
    expression: DayExpression


class DayReader:
    def __init__(self, data: Mapping[str, Any], text: TextRules, calendar: Calendar) -> None:
        self._data = data
        self._text = text
        self._calendar = calendar

    def find(self, words: Sequence[str]) -> DayMention | None:
        """By the first phrase of `days.toml` that fits, so the more exact ones come first there."""
        said = [word.replace("'", "") for word in words]
        present, text = frozenset(said), " ".join(said)
        for number, phrase in enumerate(self._data["phrases"]):
            if present.isdisjoint(self._key_words[number]):  # most questions name no day, and compile no pattern
                continue
            if match := re.search(self._patterns[number], text):
                start = text.count(" ", 0, match.start())
                return DayMention(range(start, start + match[0].count(" ") + 1), self._expression(phrase, match))
        return None

    def checked(self, day: DayMention, words: Sequence[str]) -> DayMention:
        """The day is unclear if the words hold another, or if those beside it would change it."""
        before, after = " ".join(words[: day.span.start]), " ".join(words[day.span.stop :])
        other = self.find([*words[: day.span.start], *[""] * len(day.span), *words[day.span.stop :]])
        changed = re.search(self._data["changes_before"], before) or re.match(self._data["changes_after"], after)
        if changed or (other and _whole_day(other.expression) != _whole_day(day.expression)):
            return DayMention(day.span, DayExpression("unclear"))
        return day

    def find_in_figures(self, text: str, tokens: Sequence[Token]) -> DayMention | None:
        """Such as 25/12, of which the normal form leaves only two numbers."""
        for match in re.finditer(self._data.get("in_figures", _IN_FIGURES), text):
            iso_year, iso_month, iso_day, first, second, year = match.groups()
            day, month = (int(iso_day), int(iso_month)) if iso_year else (int(first), int(second))
            if not iso_year and day <= 12 and (self._calendar.month_first or month > 12):
                day, month = month, day
            inside = [index for index, token in enumerate(tokens) if match.start() <= token.start < match.end()]
            if inside and 1 <= month <= 12 and 1 <= day <= 31:
                said = DayExpression("date", day, month, int(iso_year or year or 0) % 100)
                return DayMention(
                    range(inside[0], inside[-1] + 1), said if _is_a_date(said) else DayExpression("unclear")
                )
        return None

    @cached_property
    def calendar_words(self) -> frozenset[str]:
        """The names of the weekdays and the months."""
        return frozenset([*self._vocabulary["weekday"], *self._vocabulary["month"]])

    def _expression(self, phrase: Mapping[str, Any], match: re.Match[str]) -> DayExpression:
        fields = {name: value for name, value in phrase.items() if name not in ("say", "needs")}
        for slot, said in match.groupdict().items():
            if said and slot == "weekdays":
                named = [
                    self._vocabulary["weekday"][word] for word in said.split() if word in self._vocabulary["weekday"]
                ]
                if self._vocabulary["through"].keys() & set(said.split()):
                    named = [(named[0] + step) % 7 for step in range((named[-1] - named[0]) % 7 + 1)]
                fields["weekdays"] = tuple(named)
            elif said and slot == "weekday":
                fields["weekdays"] = (self._vocabulary[slot][said],)
            elif said:
                fields[_FIELDS.get(slot, slot)] = self._vocabulary[slot][said]
        fields["weekdays"] = tuple(fields.get("weekdays", ()))
        if isinstance(holiday := fields.get("holiday"), dict):
            fields["holiday"] = Holiday(**holiday)
        if hours := self._data.get("hours", {}).get(fields.get("part")):
            fields["hours"] = tuple(hours)
        expression = DayExpression(**fields)
        return expression if expression.form != "date" or _is_a_date(expression) else DayExpression("unclear")

    @cached_property
    def _vocabulary(self) -> dict[str, dict[str, Any]]:
        """For each slot, the value of each way to say it."""
        plain, spell = self._text.plain, self._text.spell
        weekdays = {plain(name): number for number, name in enumerate(self._calendar.weekday_names)}
        cardinals = {" ".join(spell(number)): number for number in range(1, 100)}
        ordinals = {" ".join(spell(number, ordinal=True)): number for number in range(1, 32)}
        days = {said: number for said, number in cardinals.items() if number <= 31} | ordinals
        known: dict[str, dict[str, Any]] = {
            "weekday": {name + ending: day for name, day in weekdays.items() for ending in self._data["endings"]},
            "month": {plain(name): number for number, name in enumerate(self._calendar.month_names, 1)},
            "day": days,
            "ordinal": ordinals,
            "year": cardinals,
            "count": days,
        }
        own = self._data["words"]
        if not self._text.has_spaces:
            own = {slot: {plain(said): value for said, value in words.items()} for slot, words in own.items()}
        return {slot: known.get(slot, {}) | own.get(slot, {}) for slot in (*known, *own)}

    @cached_property
    def _key_words(self) -> list[frozenset[str]]:
        """For each phrase, words of which it cannot do without one."""
        return [
            frozenset(
                said.split()[-1]
                for need in phrase["needs"].split()
                for said in (self._vocabulary[need[1:-1]] if _SLOT.fullmatch(need) else [need])
            )
            for phrase in self._data["phrases"]
        ]

    @cached_property
    def _patterns(self) -> list[str]:
        def any_of(slot: str) -> str:
            return "|".join(sorted(self._vocabulary[slot.removeprefix("_")], key=len, reverse=True))

        def expanded(match: re.Match[str]) -> str:
            if (slot := match[1]) in self._data["parts"]:
                inner = _SLOT.sub(expanded, self._data["parts"][slot])
            else:
                inner = any_of(slot)
            reads = slot == "weekdays" or slot in self._vocabulary  # `<_weekday>` matches one, and reads nothing
            return f"(?P<{slot}>{inner})" if reads else f"(?:{inner})"

        return [rf"\b(?:{_SLOT.sub(expanded, phrase['say'])})\b" for phrase in self._data["phrases"]]


_FIELDS = {
    "ordinal": "day",
    "near_day": "count",
    "which_month": "which",
    "part_today": "part",
    "short_weekday": "weekdays",
}


def _whole_day(expression: DayExpression) -> DayExpression:
    return replace(expression, part=None, hours=None)


def _is_a_date(expression: DayExpression) -> bool:
    try:
        date(LEAP_YEAR + expression.year, expression.month, expression.day)
    except ValueError:
        return False
    return True
