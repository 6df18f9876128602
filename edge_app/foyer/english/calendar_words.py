"""Writes times and dates as the venue's visitors would."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from foyer.core.venue import Settings
from foyer.english.days import MONTHS, WEEKDAYS

_AMERICAN_ZONES = ("America/", "US/", "Canada/", "Pacific/Honolulu")


def weekday_name(weekday: int) -> str:
    return WEEKDAYS[weekday].title()


@dataclass(frozen=True)
class CalendarWords:
    american: bool = False  # "2:40 pm" and "March 6", not "14:40" and "6 March"

    @classmethod
    def of(cls, settings: Settings) -> "CalendarWords":
        if settings.date_order:
            return cls(settings.date_order == "month-first")
        return cls((settings.timezone or "").startswith(_AMERICAN_ZONES))

    def clock(self, moment: time | datetime) -> str:
        if (moment.hour, moment.minute) == (0, 0):
            return "midnight"
        if not self.american:
            return f"{moment:%H:%M}"
        minutes = f":{moment:%M}" if moment.minute else ""
        return f"{moment.hour % 12 or 12}{minutes} {'am' if moment.hour < 12 else 'pm'}"

    def short_date(self, day: date, year: bool = False) -> str:
        month = MONTHS[day.month - 1].title()
        if self.american:
            return f"{month} {day.day}, {day.year}" if year else f"{month} {day.day}"
        return f"{day.day} {month} {day.year}" if year else f"{day.day} {month}"

    def long_date(self, day: date, year: bool = False) -> str:
        return f"{weekday_name(day.weekday())}{',' if self.american else ''} {self.short_date(day, year)}"

    def day(self, day: date, today: date | None) -> str:
        """The weekday alone where that can mean only one day; with no clock, the whole date."""
        if today is None:
            return self.long_date(day, year=True)
        ahead = (day - today).days
        return weekday_name(day.weekday()) if 0 <= ahead < 7 else self.long_date(day, year=not -7 <= ahead < 365)

    def on_day(self, day: date, today: date | None) -> str:
        return "today" if day == today else f"on {self.day(day, today)}"

    def dates(self, first: date | None, last: date | None) -> str:
        """A range with its year, which is true whatever today is."""
        if first and last:
            end = self.short_date(last, year=True)
            return f"on {end}" if first == last else f"from {self.short_date(first, first.year != last.year)} to {end}"
        if first:
            return f"from {self.short_date(first, year=True)}"
        return f"until {self.short_date(last, year=True)}" if last else ""

    def lifetime(self, starts: datetime | None, expires: datetime | None) -> str:
        """The dates of a notice; `expires` is the first moment after it."""
        return self.dates(starts and starts.date(), expires and (expires - timedelta(microseconds=1)).date())
