"""Reads a row's cells as names, dates and times. The first thing wrong in each cell is reported by row and column."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import TypeVar
from zoneinfo import ZoneInfo

from foyer.core.venue import Settings
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Problems, quoted
from foyer_tools.venue_reader import typed_dates
from foyer_tools.venue_reader.typed_words import TypedWords, in_plain_figures

DATE_COLUMNS = ("from", "until", "starts", "ends", "closed_from", "closed_until")
DAY = timedelta(days=1)

T = TypeVar("T")


class Cells:
    def __init__(self, settings: Settings, dated_rows: Iterable[Row], problems: Problems) -> None:
        self.problems = problems
        self.words = TypedWords(settings.languages)
        dates = (in_plain_figures(row[name]) for row in dated_rows for name in DATE_COLUMNS if row[name])
        habits = set(map(typed_dates.shows_day_first, dates)) - {None} or {self.words.day_first}
        if settings.date_order:
            habits = {settings.date_order == "day-first"}
        day_first = habits.pop() if len(habits) == 1 else None
        zone = ZoneInfo(settings.timezone) if settings.timezone else None
        self.moment = lru_cache(None)(self.words.reader(lambda text: typed_dates.read_moment(text, day_first, zone)))

    def read(self, row: Row, column: str, reader: Callable[[str], T]) -> T | None:
        """None if the cell is empty, or `reader` refuses it."""
        try:
            return reader(row[column]) if row[column] else None
        except ValueError as cause:
            self.problems.error(row.place, f"{column} {quoted(row[column])} {cause}")
            return None

    def worded(self, row: Row, column: str, reader: Callable[[str], T]) -> T | None:
        """For a reader of English words, which the cell may have in any of the venue's languages."""
        return self.read(row, column, self.words.reader(reader))

    def text(self, row: Row, column: str, max_letters: int) -> str:
        if len(row[column]) > max_letters:
            self.problems.error(row.place, f"{column} is longer than the limit of {max_letters:,} letters")
        return row[column][:max_letters]

    def name(self, row: Row, column: str, max_letters: int) -> str:
        """One line of text that the row cannot do without."""
        if not row[column]:
            self.problems.error(row.place, f"{column} is empty; fill it in, or delete the row")
        return self.text(row, column, max_letters).replace("\n", " ")

    def dated(self, text: str) -> tuple[date, time | None]:
        """A date and perhaps a time. Programs write a bare date with 00:00:00 after it."""
        moment = self.moment(text)
        if moment.day is None:
            raise ValueError("has no date; write it as 2027-03-14 or 14 March 2027")
        return moment.day, moment.clock.time if moment.clock and not text.endswith("00:00:00") else None

    def first_moment(self, text: str) -> datetime:
        day, clock = self.dated(text)
        return datetime.combine(day, clock or time())

    def moment_after(self, text: str) -> datetime:
        """A date with no time includes its whole day."""
        day, clock = self.dated(text)
        return datetime.combine(day, clock) if clock else datetime.combine(day + DAY, time())

    def lifetime(self, row: Row) -> tuple[datetime | None, datetime | None]:
        starts, expires = self.read(row, "from", self.first_moment), self.read(row, "until", self.moment_after)
        if starts and expires and expires <= starts:
            self.problems.error(row.place, f"until {quoted(row['until'])} is before from {quoted(row['from'])}")
        return starts, expires
