"""Turns the entries that share a UID into events: the series as one rule, and each changed date on its own."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from foyer.core.repeats import YEARS_AHEAD, Repeats
from foyer.core.venue import Event
from foyer_tools.venue_reader.calendars.entry import CalendarEntry
from foyer_tools.venue_reader.calendars.ics_file import Component
from foyer_tools.venue_reader.calendars.times import YEARS, read_rule
from foyer_tools.venue_reader.calendars.wording import description_of, place_of, title_of
from foyer_tools.venue_reader.cells import DAY
from foyer_tools.venue_reader.places import Places
from foyer_tools.venue_reader.recurrence import UNREADABLE, Rule, repeats_of

MAX_COUNT = 10_000
MAX_YEARS_FOLLOWED = 5_000  # by all the rules together, beyond the first years of each


class Refused(Exception):
    """A calendar is past a limit, so no more is read."""


class Expander:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._since = datetime.min
        self._years_followed = 0

    def events(self, entries: list[CalendarEntry], since: datetime) -> list[Event]:
        """Those that end after `since`. Of several copies the newest counts, but any can make it private."""
        self._since = since
        originals = [entry for entry in entries if "RECURRENCE-ID" not in entry.component.lines]
        if all(entry.is_private for entry in entries) or any(entry.is_private for entry in originals):
            return []
        series = max(originals, key=lambda entry: entry.recency, default=None)
        # Some programs give several events one UID. Nothing says that one of these replaces another.
        peers = {
            (entry.component.text("DTSTART"), entry.component.text("SUMMARY")): entry
            for entry in (reversed(originals) if len(originals) > 1 else ())
            if series and (entry.recency, entry.place.source) == (series.recency, series.place.source)
        }
        others = [event for peer in peers.values() if peer is not series for event in self._events(peer, [peer])]
        return self._events(series, entries) + others

    def _events(self, series: CalendarEntry | None, entries: list[CalendarEntry]) -> list[Event]:
        if series and series.is_cancelled:
            return []
        basis = series or entries[0]
        copies: dict[date, list[CalendarEntry]] = {}
        for entry in entries:
            if entry.replaces:
                copies.setdefault(basis.clock(entry.replaces).date(), []).append(entry)
        changes = {day: max(some, key=lambda one: (one.is_private, one.recency)) for day, some in copies.items()}
        turns = sorted(day for day, change in changes.items() if change.changes_the_rest)
        private_from = next((day for day in turns if changes[day].is_private), date.max)
        removed = series.removed_days() if series else set()
        events = []
        for day, change in changes.items():
            if day not in removed and day < private_from and not _is_hidden(change):
                events += self._once(change, series, *change.span, change.zone)
        if series:
            stretches = [(None, series), *((day, changes[day]) for day in turns if day < private_from)]
            self._charge(len(turns) * (1 + len(series.extra_dates)) + len({one.year for one in series.extra_dates}))
            repeats, skipped = self._rule(series), removed | set(changes)
            for (turn, entry), stop in zip(stretches, [*turns, date.max], strict=False):
                if not _is_hidden(entry):
                    events += self._stretch(series, repeats, entry, turn, stop, skipped)
        return events

    def _stretch(
        self,
        series: CalendarEntry,
        repeats: Repeats | None,
        entry: CalendarEntry,
        turn: date | None,
        stop: date,
        skipped: set[date],
    ) -> Iterator[Event]:
        """The series before `stop`, as `entry` has it from the day `turn` on."""
        usual = series.span[0]
        first = turn or usual.date()
        starts, length = entry.span
        if turn and not entry.is_all_day:
            starts = series.clock(starts.replace(tzinfo=entry.zone))
        shift = starts - datetime.combine(first, usual.time())
        is_void = repeats and repeats.last and repeats.last < usual.date()  # it was ended before its first date
        for extra, own_length in (({} if is_void else {usual: None}) | series.extra_dates).items():
            day = extra.date()
            by_rule = repeats and extra.time() == usual.time() and next(repeats.days(day, day.year), None) == day
            if (turn or date.min) <= day < stop and day not in skipped and not by_rule:
                yield from self._once(entry, series, extra + shift, own_length or length, series.zone)
        if repeats:
            zones = (series.zone.key, series.times.venue_zone.key)
            overdue = first + max(self._since - starts - length, timedelta())
            repeats = replace(
                repeats,
                first=first,
                last=repeats.last if stop == date.max else min(repeats.last or stop, stop - DAY),
                skipped=tuple(sorted(day for day in skipped if first <= day < stop)),
                zones=None if zones[0] == zones[1] or entry.is_all_day else zones,
            )
            if self._next_day(repeats, overdue):
                yield from self._worded(entry, series, starts, starts + length, repeats)

    def _rule(self, series: CalendarEntry) -> Repeats | None:
        if not (written := {one.value for one in series.component.all("RRULE")} - {""}):
            return None
        if len(written) > 1 or "EXRULE" in series.component.lines:
            raise ValueError("has two rules for its repeats; make an event for each")
        rule, starts = read_rule(written.pop()), series.span[0]
        repeats = repeats_of(rule, starts.date())
        own = {"BYHOUR": starts.hour, "BYMINUTE": starts.minute, "BYSECOND": starts.second}
        if any(rule.get(part, [value])[0] != value for part, value in own.items()):
            raise ValueError("repeats at another time of day than it starts; make them the same")
        ends = [self._counted(repeats, int(rule["COUNT"][0]))] if "COUNT" in rule else []
        return replace(repeats, last=min(filter(None, [*ends, _until(rule, series)]), default=None))

    def _counted(self, repeats: Repeats, count: int) -> date | None:
        """The start counts as the first, whether or not it fits the rule. A count of 0 or -1 is written for none."""
        if count < 1:
            return None
        if count > MAX_COUNT:
            raise ValueError(f"repeats more than the limit of {MAX_COUNT:,} times; give it no end")
        day = repeats.first
        while count > 1 and (following := self._next_day(repeats, day + DAY)):
            days = list(islice(repeats.days(following, following.year), count - 1))
            self._charge(following.year > repeats.first.year + 1)
            day, count = days[-1], count - len(days)
        return day

    def _next_day(self, repeats: Repeats, start: date) -> date | None:
        """If it falls within as many years as a kiosk would look."""
        last_year = min(start.year + YEARS_AHEAD, repeats.last.year if repeats.last else YEARS[-1])
        day = next(repeats.days(start, last_year), None)
        self._charge(max((day.year if day else last_year) - start.year - 1, 0))
        return day

    def _charge(self, years: int) -> None:
        self._years_followed += years
        if self._years_followed > MAX_YEARS_FOLLOWED:
            raise Refused(f"its repeats pass the limit of {MAX_YEARS_FOLLOWED:,} years to be searched, all told")

    def _once(
        self, entry: CalendarEntry, series: CalendarEntry | None, starts: datetime, length: timedelta, zone: ZoneInfo
    ) -> list[Event]:
        ends = starts + length
        if not entry.is_all_day:
            starts, ends = (
                moment.replace(tzinfo=zone).astimezone(entry.times.venue_zone).replace(tzinfo=None)
                for moment in (starts, ends)
            )
        return self._worded(entry, series, starts, ends) if ends >= self._since else []

    def _worded(
        self,
        entry: CalendarEntry,
        series: CalendarEntry | None,
        starts: datetime,
        ends: datetime,
        repeats: Repeats | None = None,
    ) -> list[Event]:
        """Outlook leaves the words out of a date that was only moved."""
        inherited = series.component.lines if series and "SUMMARY" not in entry.component.lines else {}
        text = Component("", inherited | entry.component.lines).text
        if not (title := title_of(text("SUMMARY"))):
            return []
        place, description = self._places.spelling(place_of(text("LOCATION"))), description_of(text("DESCRIPTION"))
        return [Event(title, starts, ends if ends > starts else None, place, description, entry.is_all_day, repeats)]


def _is_hidden(entry: CalendarEntry) -> bool:
    return entry.is_private or entry.is_cancelled


def _until(rule: Rule, series: CalendarEntry) -> date | None:
    until = rule.get("UNTIL", [date.max])[0]
    if not isinstance(until, date) or until.year < YEARS[0]:
        raise ValueError(UNREADABLE)
    if until.year not in YEARS:
        return None
    if not isinstance(until, datetime):
        return until
    local = series.clock(until) if until.tzinfo else until
    return local.date() - (DAY if local.time() < series.span[0].time() else timedelta())
