"""Reads iCalendar's recurrence rules, in which typed repeats are also put. Raises ValueError, worded for the author."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from foyer.core.repeats import Repeats, Unit

Rule = Mapping[str, Sequence[Any]]  # each part's values, as {"FREQ": ["WEEKLY"], "BYDAY": ["MO", "WE"]}

WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
UNREADABLE = "has a repeat that cannot be read"

_UNITS: dict[str, Unit] = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_LARGEST = {"BYMONTH": 12, "BYMONTHDAY": 31, "BYYEARDAY": 366, "BYWEEKNO": 53, "BYSETPOS": 366}
_DAY_PARTS = ("BYDAY", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO")
_TIME_PARTS = ("BYHOUR", "BYMINUTE", "BYSECOND")
_KNOWN = {"FREQ", "INTERVAL", "WKST", "COUNT", "UNTIL", *_LARGEST, *_DAY_PARTS, *_TIME_PARTS}
_WEEKDAY = re.compile(rf"([+-]?[1-9]\d?)?({'|'.join(WEEKDAYS)})")


def repeats_of(rule: Rule, first: date) -> Repeats:
    """Without its end, or its time of day."""
    frequency, interval = str(rule.get("FREQ", [""])[0]), int(rule.get("INTERVAL", [1])[0])
    if frequency in ("HOURLY", "MINUTELY", "SECONDLY") or any(len(rule.get(part, ())) > 1 for part in _TIME_PARTS):
        raise ValueError("repeats more often than once a day, which is the limit; make an event for each time of day")
    week_start = str(rule.get("WKST", ["MO"])[0]).upper()
    if frequency not in _UNITS or interval < 1 or rule.keys() - _KNOWN or week_start not in WEEKDAYS:
        raise ValueError(UNREADABLE)
    unit = _UNITS[frequency]
    parts: dict[str, Sequence[Any]] = {part: _numbers(rule[part], part) for part in _LARGEST if part in rule}
    if "BYDAY" in rule:
        parts["BYDAY"] = _weekdays(rule["BYDAY"], 53 if unit == "year" and "BYMONTH" not in rule else 5, unit)
    if parts.keys().isdisjoint(_DAY_PARTS):
        parts = _implied(unit, first) | parts
    if unit == "month":
        parts.setdefault("BYMONTH", range(1, 13))  # so that 1MO is each month's first Monday, and not the year's
    positions = tuple(parts.pop("BYSETPOS", ()))
    if positions and unit in ("day", "week"):
        raise ValueError(UNREADABLE)
    parts["WKST"] = [week_start]
    pattern = ";".join(f"{part}={','.join(map(str, values))}" for part, values in sorted(parts.items()))
    return Repeats(first, unit, pattern, interval, positions, WEEKDAYS.index(week_start))


def _implied(unit: Unit, first: date) -> dict[str, Sequence[Any]]:
    match unit:
        case "day":
            return {"BYDAY": WEEKDAYS}
        case "week":
            return {"BYDAY": [WEEKDAYS[first.weekday()]]}
        case "month":
            return {"BYMONTHDAY": [first.day]}
        case "year":
            return {"BYMONTH": [first.month], "BYMONTHDAY": [first.day]}


def _numbers(values: Sequence[Any], part: str) -> list[int]:
    numbers = sorted(set(map(int, values)))
    if not all(0 < (number if part == "BYMONTH" else abs(number)) <= _LARGEST[part] for number in numbers):
        raise ValueError(UNREADABLE)
    return numbers


def _weekdays(values: Sequence[Any], largest: int, unit: Unit) -> list[str]:
    found = [_WEEKDAY.fullmatch(str(value).upper()) for value in values]
    ranks = [abs(int(one[1] or 0)) for one in found if one]
    if len(ranks) < len(found) or max(ranks) > largest:
        raise ValueError(UNREADABLE)
    if any(ranks) and (not all(ranks) or unit in ("day", "week")):  # dateutil would give other days than these
        raise ValueError(UNREADABLE)
    return sorted({one[0] for one in found if one})
