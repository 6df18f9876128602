"""Days of the week, dates and years."""

import re
from functools import partial

from foyer.languages.en.speech.patterns import (
    DAYS,
    DOT,
    END,
    MONTHS,
    START,
    Match,
    Rule,
    after,
    any_of,
    before,
    cardinal,
    ordinal,
    two_digits,
    year,
)

_SHORT_DAYS = {day[:3]: day for day in DAYS} | {
    "Tues": "Tuesday",
    "Weds": "Wednesday",
    "Thur": "Thursday",
    "Thurs": "Thursday",
}
_SHORT_MONTHS = {month[:3]: month for month in MONTHS if month != "May"} | {"Sept": "September"}
_WEEKDAY = any_of(DAYS)
_ANY_DAY = any_of([*DAYS, *_SHORT_DAYS])
_MONTH = rf"(?:(?i:{any_of(set(MONTHS) - {'March', 'May'})})|March|May|MARCH|MAY)"
_ANY_MONTH = any_of([*MONTHS, *_SHORT_MONTHS])
_DAY = r"(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d|20)\d\d"
_LINK = r"( ?- ?| to | and | & | or )"
_BEFORE_A_YEAR = r"(?i)\b(?:in|since|from|until|by|the|year|before|after|during|circa) $"


def _weekday(match: Match) -> str:
    """Some short forms are words too: "the Sun Room", "Sat Nav"."""
    is_word = match[1].title() in {"Sat", "Sun", "Wed"} and (
        before(match).lower().endswith("the ")
        or re.match(
            rf" (?!(?i:{_ANY_DAY}|and|or|to|from|at|only|is|we|closed|open|morning|afternoon|evening|night)s?\b)"
            r"[a-zA-Z]|-[a-z]",
            after(match),
        )
    )
    return match[0] if is_word else _SHORT_DAYS[match[1].title()]


def _month(match: Match) -> str:
    """Only beside a number or another month, since Jan may be a person."""
    dated = re.search(rf"(?:\d(?:st|nd|rd|th)?(?: of)?[ -]|{_ANY_MONTH}\.?{_LINK}|\b(?:in|until) )$", before(match))
    dated = dated or re.match(rf"\.?(?: \d(?!\d{{4}})|{_LINK}{_ANY_MONTH}\b)", after(match))
    return _SHORT_MONTHS[match[1].title()] if dated else match[0]


def _in_figures(date_order: str | None, match: Match) -> str:
    first, second, last = int(match[1]), int(match[3]), int(match[4])
    full_year = last if len(match[4]) == 4 else 2000 + last
    readings = {(first, second)} if date_order == "day-first" else {(first, second), (second, first)}
    if date_order == "month-first" and first <= 12:
        readings = {(second, first)}
    dates = {(day, month) for day, month in readings if 1 <= day <= 31 and 1 <= month <= 12}
    if len(dates) != 1:  # a guess could name the wrong day
        return f"{cardinal(first)}, {cardinal(second)}, {year(full_year) if len(match[4]) == 4 else two_digits(last)}"
    day, month = dates.pop()
    return _written(day, month, full_year)


def _written(day: int, month: int, full_year: int) -> str:
    return f"{day} {MONTHS[month - 1]} {full_year}"


def _days(first: str, link: str | None, second: str | None, article: str) -> str:
    said = f"{article}{ordinal(int(first))}"
    if link and second:
        said += f" {link.strip().replace('-', 'to')} {article}{ordinal(int(second))}"
    return said


def _day_first(match: Match) -> str:
    said = f"{_days(match[1], match[2], match[3], 'the ')} of {match[4].title()}"
    return f"{said} {year(int(match[5]))}" if match[5] else said


def _month_first(match: Match) -> str:
    said = f"{match[1].title()} {_days(match[2], match[3], match[4], 'the ')}"
    return f"{said}, {year(int(match[5]))}" if match[5] else said


def _years(match: Match) -> str:
    first, last = int(match[1]), int(match[2])
    link = "and" if before(match).lower().endswith("between ") else "to"
    if len(match[2]) == 2:
        last += first // 100 * 100
        last += 100 * (last < first)
    return f"{year(first)} {link} {year(last)}"


def _year(match: Match) -> str:
    counts_something = re.match(r" (?:people|children|feet|(?!(?:was|is|has|as|its|this)\b)[a-z]+s)\b", after(match))
    return match[0] if counts_something and not re.search(_BEFORE_A_YEAR, before(match)) else year(int(match[0]))


WORD_RULES: list[Rule] = [
    (rf"(?i)\b({_ANY_DAY})s?\.? ?- ?({_ANY_DAY})\b", lambda m: f"{m[1].title()} to {m[2].title()}"),
    (rf"\b({any_of([*_SHORT_DAYS, *map(str.upper, _SHORT_DAYS)])})\b{DOT}", _weekday),
    (rf"\b({any_of([*_SHORT_MONTHS, *map(str.upper, _SHORT_MONTHS)])})\b{DOT}", _month),
    (rf"\b({_MONTH}(?: {_YEAR})?) ?- ?(?=(?:{_DAY} )?{_MONTH}\b|{_WEEKDAY} \d)", r"\1 to "),
    (rf"\b({_WEEKDAY} \d\d?(?:st|nd|rd|th)?) ?- ?(?={_WEEKDAY} \d\d?(?:st|nd|rd|th)? {_MONTH})", r"\1 to "),
    (rf"\b({_WEEKDAY}s?) ?/ ?(?={_WEEKDAY})", r"\1 and "),
]


def date_rules(date_order: str | None) -> list[Rule]:
    return [
        (
            rf"{START}({_YEAR})-(0[1-9]|1[0-2])-(3[01]|[12]\d|0[1-9])(?:(T| )(?=\d\d:\d\d)|(?!\w))",
            lambda m: _written(int(m[3]), int(m[2]), int(m[1])) + (" at " if m[4] else ""),
        ),
        (rf"{START}(\d\d?)([/.-])(\d\d?)\2({_YEAR}|(?<=/)\d\d){END}", partial(_in_figures, date_order)),
        (rf"{START}(3[01]|2\d|1[3-9])/(0[1-9]|1[0-2]){END}", lambda m: f"{m[1]} {MONTHS[int(m[2]) - 1]}"),
        (
            rf"{START}(?:[Tt]he )?{_DAY}(?:{_LINK}(?:the )?{_DAY})?(?: of)?[ -]({_MONTH})\b(?:[ -]({_YEAR}){END})?",
            _day_first,
        ),
        (
            rf"(?<!(?:st|nd|rd|th) of )\b({_MONTH}) (?:the )?{_DAY}(?:{_LINK}{_DAY})?{END}"
            rf"(?! ?[ap]\.?m\b)(?:,? ({_YEAR}){END})?",
            _month_first,
        ),
        (
            rf"\b({_WEEKDAY}) (3[01]|[12]?\d)(?:st|nd|rd|th)\b(?! [a-z]+r\b)",
            lambda m: f"{m[1]} the {ordinal(int(m[2]))}",
        ),
    ]


YEAR_RULES: list[Rule] = [
    (r"\b(?:c|ca)\. ?(?=\d{3,4}\b)|\bc(?=\d{4}\b)", "about "),
    (rf"\b([bd])\. ?(?={_YEAR}\b)", lambda match: "born " if match[1] == "b" else "died "),
    (rf"{START}({_YEAR})(?: ?- ?|/)({_YEAR}|\d\d){END}", _years),
    (rf"{START}{_YEAR}{END}", _year),
]
