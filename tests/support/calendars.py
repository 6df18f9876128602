"""Model-written calendars, and what a kiosk finds in them."""

from datetime import datetime

from foyer.answering.lookups.events import occurrences
from foyer_tools.venue_reader import read_venue
from support.venues import write_venue


def entry(*lines, uid="one"):
    return "\n".join(["BEGIN:VEVENT", f"UID:{uid}", *lines, "END:VEVENT"])


def calendar(*parts):
    return "\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).replace("\n", "\r\n")


def with_calendar(folder, content, name="hall.ics", **tables):
    (write_venue(folder, **tables) / "calendars").mkdir(exist_ok=True)
    (folder / "calendars" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def falling(folder, first="2027-01-01", stop="2028-01-01"):
    """Every occurrence that starts in that time, in order."""
    events, since, until = read_venue(folder).events, datetime.fromisoformat(first), datetime.fromisoformat(stop)
    found = [event for event in events if not event.repeats] + list(occurrences(events, since, until))
    return sorted((event for event in found if since <= event.starts < until), key=lambda e: (e.starts, e.title))


def starts(folder, *period):
    return [f"{event.starts:%m-%d %H:%M}" for event in falling(folder, *period)]
