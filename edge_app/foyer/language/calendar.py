"""Dates, times and lists as CLDR writes them for one locale. Babel is loaded by the first reply that needs it."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, time
from functools import cached_property
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from babel import Locale


class Calendar:
    def __init__(self, locale: str, date_patterns: Mapping[str, str], month_first: bool | None = None) -> None:
        """`date_patterns` replace CLDR's own, by skeleton, and `month_first` the order of its short date."""
        self._name = locale
        self._patterns = dict(date_patterns)
        self._month_first = month_first

    @cached_property
    def locale(self) -> "Locale":
        from babel import Locale

        return Locale.parse(self._name)

    @cached_property
    def weekday_names(self) -> tuple[str, ...]:
        """From Monday."""
        return tuple(self.locale.days["format"]["wide"][day] for day in range(7))

    @cached_property
    def month_names(self) -> tuple[str, ...]:
        return tuple(self.locale.months["format"]["wide"][month] for month in range(1, 13))

    @cached_property
    def month_first(self) -> bool:
        if self._month_first is not None:
            return self._month_first
        pattern: str = self.locale.date_formats["short"].pattern
        return pattern.index("M") < pattern.index("d")

    def clock(self, moment: time) -> str:
        pattern = self.locale.time_formats["short"]
        if "h" in pattern.pattern and not moment.minute:
            pattern = self.locale.datetime_skeletons["h"]
        return " ".join(pattern.apply(moment, self.locale).split())  # the screen's font has no narrow space

    def date(self, day: date, weekday: bool, year: bool) -> str:
        from babel.dates import parse_pattern

        skeleton = f"{'y' * year}MMM{'E' * weekday}d"
        if skeleton not in self._patterns:  # CLDR lists the abbreviated forms, and leaves widening them to its users
            short = self.locale.datetime_skeletons[skeleton].pattern
            self._patterns[skeleton] = re.sub("E+", "EEEE", re.sub("MMM+", "MMMM", short))
        return parse_pattern(self._patterns[skeleton]).apply(day, self.locale)

    def joined(self, items: Sequence[str], by: Literal["and", "or"]) -> str:
        from babel.lists import format_list

        return format_list(items, "standard" if by == "and" else "or", self.locale)

    def language_name(self, code: str) -> str:
        return str(self.locale.languages.get(code, code))

    def plural_category(self, count: int) -> str:
        return self.locale.plural_form(count)
