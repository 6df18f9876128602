"""Reads the table `events`."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import takewhile

from foyer.core.venue import Event
from foyer_tools.tables.layout import Row
from foyer_tools.venue_reader import typed_dates
from foyer_tools.venue_reader.cells import DAY, Cells
from foyer_tools.venue_reader.layouts import MAX_ANSWER_LETTERS, MAX_EVENTS, MAX_NAME_LETTERS
from foyer_tools.venue_reader.places import Places
from foyer_tools.venue_reader.typed_repeats import read_repeats

EARLIEST_USUAL_START = time(9)  # "8:00" is more likely to mean the evening
LONGEST_NIGHT = timedelta(hours=12)
MAX_RULES = 1_000  # the kiosk follows each of them for every question about events


class Tally:
    def __init__(self) -> None:
        self._events = self._rules = 0

    def limit_passed_by(self, added: list[Event]) -> str:
        self._events += len(added)
        self._rules += sum(event.repeats is not None for event in added)
        if self._rules > MAX_RULES:
            return f"the events that go on repeating pass the limit of {MAX_RULES:,}"
        return f"with their repeats, the events pass the limit of {MAX_EVENTS:,}" if self._events > MAX_EVENTS else ""


def read_events(rows: list[Row], cells: Cells, places: Places) -> list[Event]:
    events: list[Event] = []
    tally = Tally()
    for row in rows:
        if not _only_translates(row) and (event := _read_row(row, cells, places)):
            events += (added := _occurrences(event, row, cells))
            if cause := tally.limit_passed_by(added):
                cells.problems.error(row.place, cause)
                break
    return events


def _only_translates(row: Row) -> bool:
    """A row with no dates gives the translation of an event that is in a calendar."""
    return bool(row.translations and row["title"]) and not any(row[name] for name in ("starts", "ends", "repeats"))


def _read_row(row: Row, cells: Cells, places: Places) -> Event | None:
    title = cells.name(row, "title", MAX_NAME_LETTERS)
    cells.name(row, "starts", MAX_NAME_LETTERS)
    if not (start := cells.read(row, "starts", lambda text: _start(text, row, cells))):
        return None
    all_day = start[1] is None
    starts = datetime.combine(start[0], start[1] or time())
    ends = cells.read(row, "ends", lambda text: _end(text, starts, all_day, cells))
    place = places.spelling(cells.text(row, "place", MAX_NAME_LETTERS))
    description = cells.text(row, "description", MAX_ANSWER_LETTERS)
    return Event(title, starts, ends or (starts + DAY if all_day else None), place, description, all_day)


def _start(text: str, row: Row, cells: Cells) -> tuple[date, time | None]:
    clock = cells.moment(text).clock
    # A date such as 2027-03-06 7:30 comes from a program, which counts to 24.
    if clock and not clock.certain and clock.time < EARLIEST_USUAL_START and not text[:4].isdigit():
        raise ValueError("could be am or pm; add which")
    end = cells.read(row, "ends", cells.moment)
    ends_that_day = end and end.day in (None, cells.moment(text).day)
    if clock and end and end.clock and ends_that_day and typed_dates.may_start_later(clock, end.clock):
        raise ValueError("could be am or pm; add which")
    return cells.dated(text)


def _end(text: str, starts: datetime, all_day: bool, cells: Cells) -> datetime | None:
    moment = cells.moment(text)
    if moment.day is None and moment.clock:
        if all_day:
            raise ValueError("is a time, and starts has none; add one there")
        length = (datetime.combine(starts.date(), moment.clock.time) - starts) % DAY
        if length > LONGEST_NIGHT and not moment.clock.certain:
            raise ValueError("could be am or pm; add which")
        ends = starts + length
    elif all_day or moment.clock is None:
        ends = cells.moment_after(text)
    else:
        ends = cells.first_moment(text)
    if ends < starts + (DAY if all_day and moment.clock is None else timedelta()):
        raise ValueError("is before the event starts")
    return ends if ends > starts else None


def _occurrences(event: Event, row: Row, cells: Cells) -> list[Event]:
    """With an `until`, each date is written out. With none, the event keeps its rule."""
    day = event.starts.date()
    repeats = cells.worded(row, "repeats", lambda text: read_repeats(text, day))
    expires = cells.read(row, "until", cells.moment_after)
    if row["until"] and not row["repeats"]:
        cells.problems.error(row.place, "until is for an event that repeats; fill in repeats, or move it to ends")
    if not repeats:
        return [event]
    shift = repeats.first - day
    starts, ends = event.starts + shift, event.ends and event.ends + shift
    if not expires:
        return [replace(event, starts=starts, ends=ends, repeats=repeats)]
    if expires <= starts:
        cells.problems.error(row.place, "until is before the event starts")
    times = takewhile(lambda span: span[0] < expires, repeats.times(starts, ends, starts, expires.year))
    return [replace(event, starts=start, ends=end) for start, end in times]
