"""One entry of a calendar: an event, a whole series, or one changed date of a series."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from foyer_tools.tables.problems import Place
from foyer_tools.venue_reader.calendars.ics_file import Component, Property
from foyer_tools.venue_reader.calendars.times import Times, read_length
from foyer_tools.venue_reader.cells import DAY


@dataclass(frozen=True)
class CalendarEntry:
    """One VEVENT. Its methods raise ValueError, worded for the author."""

    component: Component
    times: Times
    place: Place
    in_private_calendar: bool = False
    in_cancellation: bool = False

    @cached_property
    def is_private(self) -> bool:
        """A class that is unknown or damaged is private too."""
        marks = (line.rpartition(":")[2].strip().upper() for line in self.component.lines.get("CLASS", ()))
        return self.in_private_calendar or any(mark not in ("PUBLIC", "") for mark in marks)

    @property
    def is_cancelled(self) -> bool:
        return self.in_cancellation or self.component.text("STATUS").upper() in ("CANCELLED", "CANCELED")

    @property
    def recency(self) -> tuple[int, str, str]:
        text = self.component.text
        sequence = text("SEQUENCE")
        return int(sequence[:9]) if sequence.isdecimal() else 0, text("LAST-MODIFIED"), text("DTSTAMP")

    @cached_property
    def replaces(self) -> date | None:
        """The date of its series that it stands in for."""
        return self.moment("RECURRENCE-ID")

    @property
    def changes_the_rest(self) -> bool:
        ranges = (one.parameters.get("RANGE", "").upper() for one in self.component.all("RECURRENCE-ID"))
        return "THISANDFUTURE" in ranges

    @cached_property
    def is_all_day(self) -> bool:
        marked = self.component.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE"
        return marked or not isinstance(self.moment("DTSTART"), datetime)

    @cached_property
    def zone(self) -> ZoneInfo:
        """Whose clock its repeats keep to."""
        start = self.moment("DTSTART")
        if self.is_all_day or not isinstance(start, datetime) or not isinstance(start.tzinfo, ZoneInfo):
            return self.times.venue_zone
        return (start.tzinfo.key == "UTC" and self.times.default_zone) or start.tzinfo

    @cached_property
    def span(self) -> tuple[datetime, timedelta]:
        """Its start and length, by the clock of its `zone`."""
        if (start := self.moment("DTSTART")) is None:
            raise ValueError("has no start")
        starts, length = self.clock(start), timedelta()
        if end := self.moment("DTEND"):
            length = self.clock(end) - starts
        elif written := self.component.text("DURATION"):
            length = read_length(written)
        if length < timedelta():
            raise ValueError("ends before it starts")
        return starts, max(length, DAY) if self.is_all_day else length

    def moment(self, name: str) -> date | None:
        return next(map(self.times.moment, self.component.all(name)), None)

    def clock(self, moment: date) -> datetime:
        """A moment by the clock of its `zone`. An all-day event's are days, the same in every zone."""
        if not isinstance(moment, datetime):
            return datetime.combine(moment, time())
        if self.is_all_day and moment.time() in (time(), time(23, 59, 59)):
            return datetime.combine(moment, time())
        local = moment.astimezone(self.zone).replace(tzinfo=None)
        return datetime.combine(local, time()) if self.is_all_day else local

    @cached_property
    def extra_dates(self) -> dict[datetime, timedelta | None]:
        """Each start, with its own length if it has one."""
        dates: dict[datetime, timedelta | None] = {}
        for line, text in self._listed("RDATE"):
            start, _, end = text.partition("/")
            moment = self.times.moment(line, start)
            starts = (
                self.clock(moment) if isinstance(moment, datetime) else datetime.combine(moment, self.span[0].time())
            )
            if end[:1].isdigit():
                dates[starts] = self.clock(self.times.moment(line, end)) - starts
            else:
                dates[starts] = read_length(end) if end else None
        return dates

    def removed_days(self) -> set[date]:
        return {self.clock(self.times.moment(line, text)).date() for line, text in self._listed("EXDATE")}

    def _listed(self, name: str) -> Iterator[tuple[Property, str]]:
        return ((line, text) for line in self.component.all(name) for text in line.value.split(",") if text.strip())
