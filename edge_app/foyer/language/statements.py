"""What lookups hand to a language to be put into words. Nothing here is in any language."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time
from typing import Literal, TypeAlias

Times = tuple[tuple[time, time], ...]  # one day's openings and closings; empty when closed
MOST_ROWS = 40  # of a table, as it is shown


class Statement:
    """An entry of a language's `wording.toml`, and the values for its gaps."""

    __slots__ = ("id", "values")

    def __init__(self, id: str, /, **values: "Value") -> None:
        self.id = id
        self.values = values


@dataclass(frozen=True)
class Name:
    """A lexicon entry's name."""

    text: str
    definite: bool = False  # "the Café"


@dataclass(frozen=True)
class Day:
    """A day, to be named as briefly as can mean no other."""

    day: date
    today: date | None  # None: the clock cannot be trusted
    dated: bool = False  # even a day of this week gets its date


@dataclass(frozen=True)
class Date:
    day: date
    weekday: bool = True
    year: bool = False


@dataclass(frozen=True)
class DateRange:
    """Both days are included."""

    first: date | None
    last: date | None


@dataclass(frozen=True)
class Weekdays:
    days: tuple[int, ...]  # in order; Monday is 0


@dataclass(frozen=True)
class Month:
    number: int


@dataclass(frozen=True)
class OpeningTimes:
    times: Times


class Listing:
    __slots__ = ("items", "joined_by")

    def __init__(self, items: Iterable["Value"], joined_by: Literal["and", "or", "pause"] = "and") -> None:
        self.items = tuple(items)
        self.joined_by = joined_by


# A `str` is the author's own text, and is passed on as it stands.
Value: TypeAlias = (
    str | int | time | Statement | Name | Day | Date | DateRange | Weekdays | Month | OpeningTimes | Listing | None
)


@dataclass(frozen=True)
class Filling:
    """What a placeholder stands for. Its position in the author's sentence decides which form is used."""

    phrase: Value
    afterword: tuple[Statement, ...] = ()  # follows the author's text where the phrase is used
    sentences: tuple[Statement, ...] = ()  # used in its stead where the placeholder begins a sentence


@dataclass(frozen=True)
class Grid:
    """A table that is not yet in words. Give it every row, or one more than `MOST_ROWS`: it is cut, and says so."""

    title: Value
    rows: tuple[tuple[Value, ...], ...]
    header: tuple[Statement, ...] = ()
