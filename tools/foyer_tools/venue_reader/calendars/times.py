"""Reads a calendar's dates, times and time zones. Raises ValueError, worded for the author."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from icalendar import vDDDTypes, vDuration, vRecur, vUTCOffset
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from foyer_tools.tables.problems import quoted
from foyer_tools.venue_reader.calendars.ics_file import Component, Property
from foyer_tools.venue_reader.recurrence import UNREADABLE, Rule, repeats_of

YEARS = range(1600, 5000)  # Apple dates a birthday with no year in 1604, and Outlook's "never" is in 4501
LONGEST_RULE = 300
MAX_OWN_ZONES = 50
MAX_OBSERVANCES = 500  # a zone's whole history has fewer

_MINUTE = timedelta(minutes=1)


def read_moment(text: str) -> date:
    """A datetime if it has a time, which is aware if it is in UTC."""
    with suppress(ValueError, ArithmeticError):
        if isinstance(moment := vDDDTypes.from_ical(text.strip()), date) and moment.year in YEARS:
            return moment
    raise ValueError(f"has {quoted(text)} where a date should be")


def read_length(text: str) -> timedelta:
    with suppress(ValueError, ArithmeticError):
        length: timedelta = vDuration.from_ical(text)
        if abs(length.days) < len(YEARS) * 365:
            return length
    raise ValueError(f"has {quoted(text)} where a length of time should be")


def read_rule(text: str) -> Rule:
    with suppress(ValueError, ArithmeticError):
        if len(text) <= LONGEST_RULE and all(part.count("=") == 1 for part in text.split(";") if part):
            return {part: values for part, values in vRecur.from_ical(text.upper()).items() if part[:2] != "X-"}
    raise ValueError(UNREADABLE)


class Times:
    """Of one calendar, whose own definitions of zones are matched with known ones as they stand in `year`."""

    def __init__(self, calendar: Component, venue_zone: ZoneInfo, year: int) -> None:
        self.venue_zone = venue_zone
        self._year = year
        self._defined = {zone.text("TZID"): zone for zone in calendar.of_kind("VTIMEZONE")}
        self._matched: dict[str, ZoneInfo | None] = {}
        self.default_zone = _known(calendar.text("X-WR-TIMEZONE"))

    def moment(self, of: Property, text: str | None = None) -> date:
        """A date, or a datetime with a zone. A time that names none is the venue's."""
        moment = read_moment(of.value if text is None else text)
        if not isinstance(moment, datetime):
            return moment
        zone = ZoneInfo("UTC") if moment.tzinfo else self._zone(of.parameters.get("TZID", ""))
        return moment.replace(tzinfo=zone)

    def _zone(self, name: str) -> ZoneInfo:
        if zone := _known(name) if name else self.venue_zone:
            return zone
        if name not in self._matched and name in self._defined and len(self._matched) < MAX_OWN_ZONES:
            self._matched[name] = self._like(self._defined[name])
        if zone := self._matched.get(name):
            return zone
        raise ValueError(f"is in the time zone {quoted(name)}, which is not known; give it the zone of a city")

    def _like(self, defined: Component) -> ZoneInfo | None:
        """Outlook calls some zones "Customized Time Zone", or by their cities, and then says when clocks change."""
        with suppress(ValueError, ArithmeticError):
            changes = sorted(change for part in defined.parts[-MAX_OBSERVANCES:] for change in self._changes(part))
            offsets = [(at, after) for at, _, after in changes if at.year == self._year]
            offsets += [(at - _MINUTE, before) for at, before, _ in changes if at.year == self._year]
            for day in (datetime(self._year, month, 15, tzinfo=UTC) for month in (1, 7)):
                offsets += [(day, after) for at, _, after in changes if at <= day][-1:]
            for zone in (self.venue_zone, *filter(None, map(_known, WINDOWS_TO_OLSON))) if offsets else ():
                if all(at.astimezone(zone).utcoffset() == offset for at, offset in offsets):
                    return zone
        return None

    def _changes(self, observance: Component) -> Iterator[tuple[datetime, timedelta, timedelta]]:
        """Its first change of the clocks and its recent ones, each with the offsets before and after."""
        before, after = (vUTCOffset.from_ical(observance.text(name)) for name in ("TZOFFSETFROM", "TZOFFSETTO"))
        first = read_moment(observance.text("DTSTART"))
        days = [date(first.year, first.month, first.day)]
        if written := observance.text("RRULE"):
            rule = read_rule(written)
            recent = repeats_of(rule, days[0]).days(date(self._year - 1, 1, 1), self._year)
            last_year = getattr(rule.get("UNTIL", [None])[0], "year", self._year)
            days += [day for day in recent if day.year <= last_year][-2:]
        for day in days:
            yield (
                datetime.combine(day, first.time() if isinstance(first, datetime) else time(), UTC) - before,
                before,
                after,
            )


def _known(name: str) -> ZoneInfo | None:
    """By its usual or its Windows name, or at the end of a name such as /mozilla.org/20050126_1/Europe/Paris."""
    parts = name.lower().split("/")[-3:]
    names = (_zone_names().get("/".join(parts[at:])) for at in range(len(parts)))
    return next(map(ZoneInfo, filter(None, names)), None)


@cache
def _zone_names() -> dict[str, str]:
    usual = available_timezones() - {"localtime"}
    windows = {name.lower(): zone for name, zone in WINDOWS_TO_OLSON.items() if zone in usual}
    return windows | {zone.lower(): zone for zone in usual}
