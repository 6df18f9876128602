"""Reads days, times and dates as people type them. Each function raises ValueError, worded for the author."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from dateutil import parser

EVERY_DAY = tuple(range(7))
YES = frozenset({"true", "yes", "on", "1"})
NO = frozenset({"false", "no", "off", "0"})
CLOSED = frozenset({"closed", "shut", "closed all day"})
ALL_DAY = frozenset({"24 hours", "24 hrs", "24h", "24/7", "all day", "open 24 hours", "always"})

_DAY_NAMES = ("mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays")
_DAY_GROUPS = {
    **dict.fromkeys(("weekday", "weekdays", "workdays"), EVERY_DAY[:5]),
    **dict.fromkeys(("weekend", "weekends"), EVERY_DAY[5:]),
    **dict.fromkeys(("daily", "everyday", "all", "alldays", "allweek", "7days", "7daysaweek"), EVERY_DAY),
    "weds": (2,),
}
_THROUGH = re.compile(r"[-–—‑−]|\b(?:to|through|thru|till|until)\b", re.IGNORECASE)
_AND = re.compile(r"[,;/&+\n]|\band\b")
_NAMED_TIMES = {"noon": "12pm", "midday": "12pm", "midnight": "12am"}
_TIME = re.compile(
    r"(\d{1,2})(?:[:.,h]?(\d\d)(?::\d\d(?:\.\d+)?)?|[.,]([0-4]))? ?(?:([ap])\.? ?(?:m\.?)?|h|hrs|o'?clock)?"
)
_CLOCK_IN_DATE = re.compile(
    r"(?:^|(?<=\d)t|,? (?:at |@ |- )?)"
    r"(?P<clock>\d{1,2}(?::\d\d(?::\d\d(?:\.\d+)?)?|[.h]\d\d)(?: ?[ap]\.? ?m\.?)?|\d{1,2} ?[ap]\.? ?m\.?"
    r"|(?:12 )?(?:noon|midday|midnight))(?: ?(?P<offset>z|utc|[+-](?:[01]\d|2[0-3]):?[0-5]\d))?$"
)
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d{1,2})[/. -]+(\d{1,2})[/. -]+(?:\d{4}|\d\d)$")
# A spreadsheet shows its own count of days where a date or a time has lost its format.
_SERIAL_DATE = re.compile(r"([4-6]\d{4})(?:[.,](\d+))?")
_SERIAL_TIME = re.compile(r"0[.,](5|75|\d{3,})")
_SERIAL_EPOCH = datetime(1899, 12, 30)
_LONGEST = 100  # no day, time or date is longer, and dateutil is slow on long text
_YEARS = range(1970, 2200)


@dataclass(frozen=True)
class Clock:
    time: time
    certain: bool  # false for "5:30", which many people type for the afternoon
    twelve_hour: bool = False  # it was typed with am or pm, or in words


@dataclass(frozen=True)
class Moment:
    day: date | None
    clock: Clock | None


def read_days(text: str) -> tuple[int, ...]:
    """Monday is 0."""
    wanted, *unwanted = re.split(r"\b(?:except|excluding|but not)\b", text.lower(), maxsplit=1)
    days = _days(wanted) - _days(unwanted[0]) if unwanted else _days(wanted)
    if not days:
        raise ValueError("names no day of the week")
    return tuple(sorted(days))


def _days(text: str) -> set[int]:
    days: set[int] = set()
    for part in _AND.split(re.sub(r"[.()]|\b(?:only|from|on)\b", "", text)):
        first, *others = _THROUGH.split(part)
        if group := _DAY_GROUPS.get("".join(part.split())):
            days.update(group)
        elif len(others) == 1:
            start = _day(first.strip())
            days.update((start + step) % 7 for step in range((_day(others[0].strip()) - start) % 7 + 1))
        else:
            days.update(_day(word) for word in _THROUGH.sub(" ", part).split() if word not in ("every", "each"))
    return days


def _day(word: str) -> int:
    days = _DAY_GROUPS.get(word) or [day for day, name in enumerate(_DAY_NAMES) if name.startswith(word)]
    if len(days) != 1:
        raise ValueError("is not days of the week; write Mon-Fri, Sat or every day, and put dates in from and until")
    return days[0]


def read_time(text: str) -> Clock:
    text = text.lower().replace("’", "'").strip().rstrip(".")
    if serial := _SERIAL_TIME.fullmatch(text):
        return Clock(_from_serial("0", serial[1]).time(), certain=True)
    if parts := _TIME.fullmatch(_NAMED_TIMES.get(re.sub(r"^12(?:[:.]00)? ?", "", text), text)):
        # A spreadsheet turns 9.30 into the number 9.3. It could as well mean 9.5 for half past, so that is refused.
        hour, minute = int(parts[1]), int(parts[2] or 0) + 10 * int(parts[3] or 0)
        if parts[4] and hour <= 12 and minute < 60:
            return Clock(time(hour % 12 + (12 if parts[4] == "p" else 0), minute), certain=True, twelve_hour=True)
        if minute < 60 and (hour < 24 or (hour, minute) == (24, 0)) and parts[4] != "a":
            return Clock(time(hour % 24, minute), certain=text.startswith("0") or hour >= 12)
    raise ValueError("is not a time; write it as 09:30 or 9.30am")


def may_start_later(start: Clock, end: Clock) -> bool:
    """Whether the pm of a range such as 7-9pm may be meant for both ends. With 7:00-21:00 it cannot."""
    length = datetime.combine(date.min, end.time) - datetime.combine(date.min, start.time)
    is_long = length % timedelta(days=1) > timedelta(hours=12)
    return end.twelve_hour and not start.twelve_hour and 0 < start.time.hour < 12 and is_long


def _from_serial(days: str, fraction: str) -> datetime:
    return _SERIAL_EPOCH + timedelta(minutes=round(float(f"{days}.{fraction}") * 24 * 60))


def split_range(text: str) -> list[str]:
    """The ends of a range such as "9am to 5pm"."""
    return [end.strip() for end in _THROUGH.split(text)]


def shows_day_first(text: str) -> bool | None:
    """What a date such as 14/03/2027 reveals of its author's habit."""
    numbers = _NUMERIC_DATE.search(_CLOCK_IN_DATE.sub("", text[:_LONGEST].lower()))
    if numbers and (int(numbers[1]) > 12) != (int(numbers[2]) > 12):
        return int(numbers[1]) > 12
    return None


def read_moment(text: str, day_first: bool | None, zone: tzinfo | None) -> Moment:
    """A date, a time or both. One with a UTC offset is moved into `zone`."""
    if len(text) > _LONGEST:
        raise ValueError("is not a date; write it as 2027-03-14 or 14 March 2027")
    if serial := _SERIAL_DATE.fullmatch(text):
        moment = _from_serial(serial[1], serial[2] or "0")
        return Moment(moment.date(), Clock(moment.time(), certain=True) if moment.time() != time() else None)
    text = text.lower()
    if not (found := _CLOCK_IN_DATE.search(text)):
        return Moment(_read_date(text, day_first), None)
    if (found["offset"] or "").startswith("-") and found["clock"].count(":") < 2 and not found[0].startswith("t"):
        raise ValueError("has two times; write just one here")
    day = _read_date(text[: found.start()], day_first) if found.start() else None
    clock = read_time(found["clock"])
    if day and found["offset"] and zone:
        local = parser.parse(f"{day} {clock.time}{found['offset'].upper()}").astimezone(zone)
        return Moment(local.date(), Clock(local.time(), certain=True))
    if day and re.search("^24|midnight", found["clock"]):
        day = date.fromordinal(day.toordinal() + 1)
    return Moment(day, clock)


def _read_date(text: str, day_first: bool | None) -> date:
    numbers = _NUMERIC_DATE.search(text)
    readings = {first: day for first in ((True, False) if numbers else (False,)) if (day := _parse(text, first))}
    if not readings:
        raise ValueError("is not a whole date; write it with its year, as 2027-03-14 or 14 March 2027")
    weekday = next((day for day, name in enumerate(_DAY_NAMES) if re.search(rf"\b{name[:3]}", text)), None)
    days = {day for day in readings.values() if weekday in (None, day.weekday())}
    if not days:
        raise ValueError("gives a day of the week that is not that date's")
    if len(days) == 1:
        return days.pop()
    if day_first is None:
        raise ValueError(
            "could be day or month first; write the month's name, or set "
            'date_order = "day-first" or "month-first" in venue.toml'
        )
    return readings[day_first]


def _parse(text: str, day_first: bool) -> date | None:
    """dateutil fills in whatever is missing, so a date is whole only if two different fillings agree."""
    text = re.sub(r"\b(tue|wed|thu)(?:s|r|rs)\b", r"\1", text)
    with suppress(ValueError, ArithmeticError):
        one, other = (
            parser.parse(text, default=filling, dayfirst=day_first, ignoretz=True)
            for filling in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if one == other and one.time() == time() and one.year in _YEARS and not re.fullmatch(r"\d{1,7}", text):
            return one.date()
    return None
