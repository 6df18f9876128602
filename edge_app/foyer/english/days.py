"""Finds the day that a visitor names: "tomorrow", "on Sunday", "this weekend", "the sixth of March"."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

from foyer.english.number_words import number_words

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
SATURDAY = 5
ANY_DAY = date(2000, 1, 1)  # serves as today where it only matters whether a day is named
YEARS_TO_A_LEAP_DAY = 8

_PARTS_OF_DAY = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24)}
_DAYS_FROM_TODAY = {"day after tomorrow": 2, "tomorrow": 1, "yesterday": -1, "today": 0}
_VAGUE_COUNTS = {"a": 1, "couple of": 2, "few": 3}
_FIXED_HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "boxing day": (12, 26),
    "new years eve": (12, 31),
    "new years day": (1, 1),
    "halloween": (10, 31),
}
_DAYS_FROM_EASTER = {"good friday": -2, "easter saturday": -1, "easter sunday": 0, "easter day": 0, "easter monday": 1}

_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})s?"
_MONTH = f"(?:{'|'.join(MONTHS)})(?! (?:i|we|be)\\b)"  # not "which one may I use"
_PART = f"(?:{'|'.join(_PARTS_OF_DAY)})s?"
_HOLIDAY = "|".join([*_FIXED_HOLIDAYS, *_DAYS_FROM_EASTER, "christmas", "easter", "new years?"])
_IN_FIGURES = re.compile(
    r"\b(?:(20\d\d)-(\d\d)-(\d\d)|(?!24/7\b)(\d\d?)(?:/|[.-](?=\d\d?[.-]\d))(\d\d?)(?:[/.-](?:20)?(\d\d))?)\b"
)


@dataclass(frozen=True)
class Period:
    days: tuple[date, ...]
    label: str = ""  # such as "this weekend"; empty where the days speak for themselves
    part: str = ""  # such as "evening"
    holiday: bool = False  # usual hours cannot be relied on
    said: str = ""  # the words that named it

    @property
    def hours(self) -> tuple[int, int]:
        return _PARTS_OF_DAY.get(self.part, (0, 24))


_Reader = Callable[[re.Match[str], date], Period | None]


def run_of_days(first: date, count: int) -> tuple[date, ...]:
    return tuple(first + timedelta(days=offset) for offset in range(count))


def coming(weekday: int, today: date) -> date:
    """The first such day, counting today."""
    return today + timedelta(days=(weekday - today.weekday()) % 7)


def with_month_names(text: str, month_first: bool) -> str:
    """Writes 25/12 as 25 December, since a question's normal form would leave only two numbers."""

    def named(match: re.Match[str]) -> str:
        iso_year, iso_month, iso_day, first, second, year = match.groups()
        day, month = (int(iso_day), int(iso_month)) if iso_year else (int(first), int(second))
        if not iso_year and day <= len(MONTHS) and (month_first or month > len(MONTHS)):
            day, month = month, day
        if not (1 <= month <= len(MONTHS) and 1 <= day <= 31):
            return match[0]
        return f"{day} {MONTHS[month - 1]} {iso_year or (f'20{year}' if year else '')}"

    return _IN_FIGURES.sub(named, text)


def find_period(question: Sequence[str], today: date) -> Period | None:
    text = " ".join(question).replace("'", "")
    for pattern, read in _readers():
        if (match := pattern.search(text)) and (period := read(match, today)):
            part = (match["part"] or "").rstrip("s") if len(period.days) == 1 else ""
            label = period.label and f"{period.label} {part}".rstrip()
            if part and period.days == (today,):
                label = "tonight" if part == "night" else f"this {part}"
            return replace(period, label=label, part=part, said=match[0])
    return None


def without_period(question: Sequence[str], period: Period | None) -> list[str]:
    said = period.said.split() if period else []
    return [word for word in question if word.replace("'", "") not in said]


@cache
def _numbers() -> dict[str, int]:
    return {" ".join(number_words(f"{number}{suffix}")): number for number in range(1, 100) for suffix in ("", "th")}


@cache
def _readers() -> list[tuple[re.Pattern[str], _Reader]]:
    """The more exact a way to name a day, the earlier it is tried."""

    def any_of(names: Iterable[str]) -> str:
        return "|".join(sorted(names, key=len, reverse=True))

    day = any_of(name for name, number in _numbers().items() if number <= 31)
    ordinal = any_of(" ".join(number_words(f"{number}th")) for number in range(1, 32))
    year = f"(?: (?:two thousand(?: and)?|twenty) (?P<year>{any_of(_numbers())}))?"
    weekday = f"(?:{_WEEKDAY} )?"
    readers: list[tuple[str, _Reader]] = [
        (f"{weekday}(?:the )?(?P<day>{day}) (?:of )?(?P<month>{_MONTH}){year}", _date),
        (f"{weekday}(?P<month>{_MONTH}) (?:the )?(?P<day>{day}){year}", _date),
        (f"{weekday}the (?P<day>{ordinal})(?=$| please| at\\b)", _day_of_month),
        (f"(?P<name>{_HOLIDAY})", _holiday),
        (f"(?P<name>{'|'.join(_DAYS_FROM_TODAY)})s?", _from_today),
        (f"in (?P<count>{day}|a) (?P<unit>day|week)s?(?: time)?", _counted),
        (f"(?:next|coming) (?P<count>{day}|few|couple of) (?P<unit>day|week)s", _run_ahead),
        (f"next week (?:on )?(?P<name>{_WEEKDAY})", _weekday_next_week),
        (f"(?P<name>{_WEEKDAY}) (?:of )?next week", _weekday_next_week),
        (f"(?:(?P<which>this|next|last) )?{_WEEKDAY}(?: (?:(?:and|or|to|through) )?(?:on )?{_WEEKDAY})*", _weekdays),
        ("(?:(?P<which>this|next) )?weekends?", _weekend),
        ("(?P<which>this|next) week", _week),
        ("week ?days?|(?:during|in) the week", _working_days),
        (f"(?P<which>this|next) month|(?:in|during|for|this) (?P<month>{_MONTH})", _month),
    ]
    return [
        *((re.compile(f"\\b(?:{named})(?: (?:in the )?(?P<part>{_PART}))?\\b"), read) for named, read in readers),
        (re.compile(f"\\b(?:this |to)(?P<part>{_PART})\\b"), lambda match, today: Period((today,))),
    ]


def _dates(years: Iterable[int], month: int, day: int) -> Iterator[date]:
    for year in years:
        with suppress(ValueError):
            yield date(year, month, day)


def _next_date(month: int, day: int, today: date) -> date | None:
    years = range(today.year, today.year + YEARS_TO_A_LEAP_DAY + 1)
    return next((found for found in _dates(years, month, day) if found >= today), None)


def _date(match: re.Match[str], today: date) -> Period | None:
    month, day = MONTHS.index(match["month"]) + 1, _numbers()[match["day"]]
    if match["year"]:
        found = next(_dates([2000 + _numbers()[match["year"]]], month, day), None)
    else:
        found = _next_date(month, day, today)
    return Period((found,)) if found else None


def _day_of_month(match: re.Match[str], today: date) -> Period:
    found = (_next_date(month, _numbers()[match["day"]], today) for month in range(1, 13))
    return Period((min(day for day in found if day),))


def _holiday(match: re.Match[str], today: date) -> Period:
    from dateutil.easter import easter

    name = match["name"]

    def days_in(year: int) -> tuple[date, ...]:
        if name in _FIXED_HOLIDAYS:
            return (date(year, *_FIXED_HOLIDAYS[name]),)
        if name in _DAYS_FROM_EASTER:
            return (easter(year) + timedelta(days=_DAYS_FROM_EASTER[name]),)
        if name == "easter":
            return run_of_days(easter(year) + timedelta(days=_DAYS_FROM_EASTER["good friday"]), 4)
        return run_of_days(date(year, 12, 24), 3) if name == "christmas" else run_of_days(date(year, 12, 31), 2)

    days = next(days for year in range(today.year - 1, today.year + 2) if (days := days_in(year))[-1] >= today)
    label = f"over {name.title()}" if len(days) > 1 else ""
    return Period(tuple(day for day in days if day >= today), label, holiday=True)


def _from_today(match: re.Match[str], today: date) -> Period:
    offset = _DAYS_FROM_TODAY[match["name"]]
    return Period((today + timedelta(days=offset),), match["name"] if offset in (0, 1) else "")


def _count_of_days(match: re.Match[str]) -> int:
    count = _VAGUE_COUNTS.get(match["count"]) or _numbers()[match["count"]]
    return count * (7 if match["unit"] == "week" else 1)


def _counted(match: re.Match[str], today: date) -> Period:
    return Period((today + timedelta(days=_count_of_days(match)),))


def _run_ahead(match: re.Match[str], today: date) -> Period:
    return Period(run_of_days(today, _count_of_days(match) + 1), f"in the next {match['count']} {match['unit']}s")


def _weekday_next_week(match: re.Match[str], today: date) -> Period:
    return Period((coming(WEEKDAYS.index(match["name"].rstrip("s")), _next_monday(today)),))


def _weekdays(match: re.Match[str], today: date) -> Period:
    named = [WEEKDAYS.index(name) for name in re.findall("|".join(WEEKDAYS), match[0])]
    if re.search(" (to|through) ", match[0]):
        named = [(named[0] + step) % 7 for step in range((named[-1] - named[0]) % 7 + 1)]
    start = today + timedelta(days={"next": 1, "last": -7}.get(match["which"], 0))
    return Period(tuple(sorted({coming(weekday, start) for weekday in named})))


def _weekend(match: re.Match[str], today: date) -> Period:
    days = run_of_days(_next_monday(today) - timedelta(days=2), 2)
    if match["which"] == "next" and today.weekday() >= SATURDAY:
        return Period(run_of_days(days[0] + timedelta(days=7), 2), "next weekend")
    return Period(tuple(day for day in days if day >= today), "this weekend")


def _week(match: re.Match[str], today: date) -> Period:
    if match["which"] == "next":
        return Period(run_of_days(_next_monday(today), 7), "next week")
    # Asked at the weekend, "this week" is the one that lies ahead.
    return Period(run_of_days(today, 7 if today.weekday() >= SATURDAY else 7 - today.weekday()), "this week")


def _working_days(match: re.Match[str], today: date) -> Period:
    return Period(tuple(day for day in run_of_days(today, 7) if day.weekday() < SATURDAY), "on weekdays")


def _month(match: re.Match[str], today: date) -> Period:
    ahead = (MONTHS.index(match["month"]) + 1 - today.month) % 12 if match["month"] else int(match["which"] == "next")
    years, month = divmod(today.month - 1 + ahead, 12)
    first = date(today.year + years, month + 1, 1)
    days = run_of_days(first, monthrange(first.year, first.month)[1])
    return Period(tuple(day for day in days if day >= today), f"in {MONTHS[month].title()}")


def _next_monday(today: date) -> date:
    return coming(0, today + timedelta(days=1))
