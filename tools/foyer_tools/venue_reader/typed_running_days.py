"""Reads the days on which a typed departure runs. Each function raises ValueError, worded for the author."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from foyer_tools.venue_reader.typed_dates import EVERY_DAY, read_days

LONGEST_RUN_OF_DAYS = 400

_HOLIDAYS = r"(?<!school )(?:(?:(?:bank|public|federal|national) )?hol(?:iday)?s?\b\.?|\bbh\b)"
_ON_HOLIDAYS = re.compile(rf"(?:(?:,|&|\+|/|\band\b|\bincluding\b|\bincl\b\.?) ?)?(?:on )?{_HOLIDAYS}(?: only)?")
_EXCEPT = re.compile(r"\b(?:except(?:ing)?|excluding|excl\b\.?|but not|not|no service)(?: on\b)?")
_BETWEEN_DATES = re.compile(r"[;\n&]|\band\b|(?<=\d{4}),|(?<=-\d\d),|(?<=[a-z]),(?! ?\d)")
_THROUGH = re.compile(r" (?:to|until|[-–—]) ")

ReadDate = Callable[[str], date]


@dataclass(frozen=True)
class TypedDays:
    weekdays: tuple[int, ...] = EVERY_DAY
    dates: tuple[date, ...] = ()
    on_holidays: bool | None = None  # None: it does not say
    not_on: tuple[date, ...] = ()


def read_running_days(text: str, read_date: ReadDate) -> TypedDays:
    """Such as "Mon-Fri except bank holidays", "Sundays and holidays" or "24 December 2027"."""
    wanted, *rest = _EXCEPT.split(text.lower().replace("(", " ").replace(")", " "), maxsplit=1)
    wanted, with_holidays = _ON_HOLIDAYS.subn("", wanted)
    wanted, unwanted = wanted.strip(" ,;"), read_exceptions(rest[0], read_date) if rest else TypedDays(())
    if _has_a_date(wanted):
        weekdays, dates = tuple[int, ...](), _dates(wanted, read_date)
    else:
        weekdays, dates = read_days(wanted) if wanted else () if with_holidays else EVERY_DAY, ()
    weekdays = tuple(day for day in weekdays if day not in unwanted.weekdays)
    on_holidays = True if with_holidays else False if unwanted.on_holidays else None
    if not (weekdays or dates or on_holidays):
        raise ValueError("names no day")
    return TypedDays(weekdays, dates, on_holidays, unwanted.dates)


def read_exceptions(text: str, read_date: ReadDate) -> TypedDays:
    """The days that it names, on which something does not run."""
    text, holidays = _ON_HOLIDAYS.subn("", text.lower())
    text = re.sub(r"^(?:[\s,;&]|and\b|or\b)+|(?:[\s,;]|\bor)+$", "", text)
    if _has_a_date(text):
        return TypedDays((), _dates(text, read_date), bool(holidays))
    return TypedDays(read_days(text) if text else (), (), bool(holidays))


def _has_a_date(text: str) -> bool:
    return bool(re.search(r"\d", text)) and not re.fullmatch(r"7 ?days.*", text)


def _dates(text: str, read_date: ReadDate) -> tuple[date, ...]:
    dates: list[date] = []
    for part in filter(str.strip, _BETWEEN_DATES.split(text)):
        ends = [read_date(end.strip()) for end in _THROUGH.split(part, maxsplit=1)]
        if not 0 <= (length := (ends[-1] - ends[0]).days) <= LONGEST_RUN_OF_DAYS:
            raise ValueError(f"has dates that are in the wrong order, or more than {LONGEST_RUN_OF_DAYS} days apart")
        dates += [ends[0] + timedelta(days) for days in range(length + 1)]
    return tuple(dates)
