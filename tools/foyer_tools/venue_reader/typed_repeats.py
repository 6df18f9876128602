"""Reads how an event repeats, as people type it. Raises ValueError, worded for the author."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

from foyer.core.repeats import YEARS_AHEAD, Repeats
from foyer_tools.venue_reader.recurrence import WEEKDAYS, repeats_of
from foyer_tools.venue_reader.typed_dates import read_days

NEVER = frozenset({"no", "none", "never", "once", "one off", "does not repeat"})
NOT_KNOWN = "is not known; write it as weekly, weekdays, Mon and Wed, every 3 weeks or first Monday of the month"
SHORTEST_MONTH = 28

_LONGEST = 100
_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_COUNTS = {"other": 2, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "eight": 8, "twelve": 12}
_RANKS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1, "penultimate": -2}
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_REWORDINGS = {
    r"\beach\b": "every",
    r"\b(?:daily|everyday)\b": "every day",
    r"\b(week|month|year|fortnight)ly\b": r"every \1",
    r"\bannual(?:ly)?\b": "every year",
    r"\bquarterly\b": "every 3 months",
    r"\b(?:once )?(?:a|per) (?=week|month|year|fortnight)": "every ",
    r"\b(?:of|in) the month\b": "every month",
    r"\bevery fortnight\b": "every 2 weeks",
    r"\balternate\b": "every other",
    r"\bevery other (?!day|week(?:s|\b)|month|year)": "every 2 weeks ",
    r"\b(?:second|2nd|next)[ -](?:to[ -])?last\b|\blast but one\b": "penultimate",
    r"\bworking day": "weekday",
}
_AMBIGUOUS = re.compile(r"\b(?:bi|semi)[ -]?(?:week|month|annual)|\btwice\b")
_PERIOD = re.compile(rf"\bevery (?:([1-9]\d?|{'|'.join(_COUNTS)}) )?(day|week|month|year)s?\b")
_RANK = re.compile(rf"\b(?:({'|'.join(_RANKS)})|([1-9]\d?)(?:st|nd|rd|th))\b")
_MONTH = re.compile(rf"\b({'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in _MONTHS)})\b")
_FILLER = re.compile(r"\b(?:every|on|the|of|in|and)\b|[,&/+()]")


def read_repeats(text: str, starts: date) -> Repeats | None:
    """Its `first` is the first day that fits, counting `starts`."""
    words = " ".join(text.lower().rstrip(".").split())
    if words.replace("-", " ") in NEVER:
        return None
    if len(words) > _LONGEST:
        raise ValueError(NOT_KNOWN)
    if _AMBIGUOUS.search(words):
        raise ValueError("can be read in two ways; name the days, or write it as every 2 weeks")
    repeats = repeats_of(_rule(words, starts), starts)
    if not (first := next(replace(repeats, interval=1).days(starts, starts.year + YEARS_AHEAD), None)):
        raise ValueError("never falls")
    return replace(repeats, first=first)


def _rule(words: str, starts: date) -> dict[str, list[Any]]:
    for pattern, plain in _REWORDINGS.items():
        words = re.sub(pattern, plain, words)
    period = _PERIOD.search(words)
    count, unit = period.groups() if period else (None, None)
    rule: dict[str, list[Any]] = {"INTERVAL": [_COUNTS.get(count or "") or int(count or 1)]}
    rest = _PERIOD.sub(" ", words, count=1)
    if ranks := [_RANKS.get(word) or int(digits) for word, digits in _RANK.findall(rest)]:
        if not period and rest.startswith("every") and len(ranks) == 1 and 1 < ranks[0] < 5 and not _MONTH.search(rest):
            raise ValueError(f"can be read in two ways; add `of the month`, or write every {ranks[0]} weeks")
        if unit in ("day", "week"):
            raise ValueError(NOT_KNOWN)
        return rule | _ranked(ranks, rest, unit == "year")
    if _FILLER.sub("", rest).strip():
        if unit in ("month", "year"):
            raise ValueError("does not say which of those days; write it as first Monday of the month")
        rule["BYDAY"] = _weekdays(f"daily {rest}" if unit == "day" else rest)
    elif not period:
        raise ValueError(NOT_KNOWN)
    elif unit == "month" and starts.day > SHORTEST_MONTH:
        raise ValueError("would miss the shorter months; write it as last day of the month, or 30th of the month")
    return rule | {"FREQ": [_FREQUENCIES[unit or "week"]]}


def _ranked(ranks: list[int], words: str, yearly: bool) -> dict[str, list[Any]]:
    """Such as "first and third Monday", "last weekday" or "the 15th", of every month or of some."""
    rule: dict[str, list[Any]] = {"FREQ": ["MONTHLY"]}
    if months := [[name[:3] for name in _MONTHS].index(month[:3]) + 1 for month in _MONTH.findall(words)]:
        rule["BYMONTH"] = months
    elif yearly:
        raise ValueError("does not say which month; write it as first Monday in May")
    pieces = [" ".join(_FILLER.sub(" ", piece).split()) for piece in _RANK.split(_MONTH.sub(" ", words))[::3]]
    if pieces[0]:
        raise ValueError(NOT_KNOWN)
    if pieces[-1] in ("", "day", "days") and not any(pieces[:-1]):
        return rule | {"BYMONTHDAY": ranks}
    if pieces[-1] in ("weekday", "workday") and not any(pieces[:-1]):
        return rule | {"BYDAY": list(WEEKDAYS[:5]), "BYSETPOS": ranks}
    named = [next(filter(None, pieces[at + 1 :]), "") for at in range(len(ranks))]  # "first and third Monday"
    days = [_weekdays(name) for name in named]
    if any(len(some) > 1 for some in days):  # the first Sunday need not follow the first Saturday
        raise ValueError("can be read in two ways; write it as first Saturday and first Sunday of the month")
    return rule | {"BYDAY": [f"{rank}{some[0]}" for rank, some in zip(ranks, days, strict=True)]}


def _weekdays(words: str) -> list[str]:
    try:
        return [WEEKDAYS[day] for day in read_days(re.sub(r"\b(?:every|at)\b", "", words))]
    except ValueError:
        raise ValueError(NOT_KNOWN) from None
