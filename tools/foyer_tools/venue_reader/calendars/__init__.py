"""Reads the events in `calendars/*.ics`."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from foyer.core.venue import Event, Settings
from foyer_tools.tables.problems import Place, Problems, quoted
from foyer_tools.venue_reader.calendars.entry import CalendarEntry
from foyer_tools.venue_reader.calendars.ics_file import Component, read_ics
from foyer_tools.venue_reader.calendars.series import Expander, Refused
from foyer_tools.venue_reader.calendars.times import Times, read_moment
from foyer_tools.venue_reader.events import Tally
from foyer_tools.venue_reader.folder import SETTINGS_FILE, is_litter
from foyer_tools.venue_reader.places import Places

HOME = "calendars"
MAX_CALENDARS = 100
MAX_ENTRIES = 50_000  # in all of them
MAX_MISTAKES = 20
PAST_KEPT = timedelta(days=31)


def read_calendars(
    folder: Path, settings: Settings, places: Places, typed: list[Event], problems: Problems
) -> list[Event]:
    """`typed` is the table's events, which count towards the same limits."""
    if not (files := _files(folder, problems)):
        return []
    if not settings.timezone:
        cause = f'is not read until {SETTINGS_FILE} has a line such as timezone = "Europe/London"'
        problems.error(Place(str(files[0])), cause)
        return []
    by_uid: dict[object, list[CalendarEntry]] = {}  # across files, since one may be an older copy of another
    exported: dict[str, date] = {}
    count = 0
    for file in files:
        calendars = read_ics(file, problems)
        if (count := count + sum(len(calendar.of_kind("VEVENT")) for calendar in calendars)) > MAX_ENTRIES:
            problems.error(Place(str(file)), f"the calendars pass the limit of {MAX_ENTRIES:,} events in all")
            return []
        try:
            exported[str(file)] = _exported_on(calendars)
            for entry in _entries(file, calendars, ZoneInfo(settings.timezone)):
                by_uid.setdefault(entry.component.text("UID") or entry.place, []).append(entry)
        except ValueError as cause:
            problems.error(Place(str(file)), str(cause))
    events, sources = _events(list(by_uid.values()), exported, places, typed, problems)
    for source in exported.keys() - sources - {error.place.source for error in problems.errors}:
        problems.warn(Place(source), "has no public events with titles, or they are all over")
    return events


def _events(
    groups: list[list[CalendarEntry]], exported: dict[str, date], places: Places, typed: list[Event], problems: Problems
) -> tuple[list[Event], set[str]]:
    """And the files that gave any."""
    events: list[Event] = []
    sources: set[str] = set()
    expander, tally, mistakes = Expander(places), Tally(), 0
    tally.limit_passed_by(typed)
    for entries in groups:
        source = entries[0].place.source
        try:
            added = expander.events(entries, datetime.combine(exported[source] - PAST_KEPT, time()))
            if cause := tally.limit_passed_by(added):
                raise Refused(cause)
        except Refused as refusal:
            problems.error(Place(source), str(refusal))
        except ValueError as mistake:
            problems.error(entries[0].place, f"{_title(entries)} {mistake}")
            if (mistakes := mistakes + 1) < MAX_MISTAKES:
                continue
        else:
            events += added
            sources.update(entry.place.source for entry in entries if added)
            continue
        return [], set(exported)
    return events, sources


def _title(entries: list[CalendarEntry]) -> str:
    public = (entry for entry in entries if "RECURRENCE-ID" not in entry.component.lines and not entry.is_private)
    with suppress(ValueError):
        if title := next((entry.component.text("SUMMARY") for entry in public), ""):
            return quoted(title)
    return "this event"


def _files(folder: Path, problems: Problems) -> list[Path]:
    files = []
    for path in sorted(folder.iterdir()):
        if path.name.lower() == HOME and path.is_dir():
            files += [file for file in sorted(path.iterdir()) if not is_litter(file)]
        elif path.suffix.lower() == ".ics" or (path.name.lower() == "calendar" and path.is_dir()):
            problems.warn(Place(str(path)), f"is not read; calendars belong in a folder called {HOME}")
    readable = []
    for file in files:
        if file.suffix.lower() not in (".ics", ".ical") or not file.is_file():
            problems.warn(Place(str(file)), f"is not read; only .ics files are, unzipped and directly in {HOME}")
        elif not file.resolve().is_relative_to(folder.resolve()):
            problems.error(Place(str(file)), "is a link out of the venue; put a copy there")
        else:
            readable.append(file)
    if len(readable) > MAX_CALENDARS:
        problems.error(Place(str(readable[0].parent)), f"passes the limit of {MAX_CALENDARS} calendars")
        return []
    return readable


def _exported_on(calendars: list[Component]) -> date:
    """What is past is judged by the file's own date, so that a venue reads the same from one day to the next."""
    events = (event for calendar in calendars for event in calendar.of_kind("VEVENT"))
    stamps = {line.rpartition(":")[2][:8] for event in events for line in event.lines.get("DTSTAMP", ())}
    with suppress(ValueError):
        return min(read_moment(max(stamps)), date.today())
    return date.min + PAST_KEPT


def _entries(file: Path, calendars: list[Component], zone: ZoneInfo) -> Iterator[CalendarEntry]:
    number = 0
    for calendar in calendars:
        times = Times(calendar, zone, date.today().year)
        is_private = calendar.text("X-CALENDARSERVER-ACCESS").upper() not in ("", "PUBLIC")
        is_cancellation = calendar.text("METHOD").upper() == "CANCEL"
        for component in calendar.of_kind("VEVENT"):
            number += 1
            yield CalendarEntry(component, times, Place(str(file), number, "event"), is_private, is_cancellation)
