"""Takes an iCalendar file apart into its events and time zones.

Only the properties named here are ever read, so nothing is known of organisers, attendees, alarms or attachments.
icalendar reads each line and value. Its reader of whole files would also follow a time zone's rules, however long
they run, and would let one file's "Customized Time Zone" stand for another's.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from icalendar.parser import Contentline, Contentlines

from foyer.core.errors import FoyerError
from foyer.core.typed_files import as_text
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.tables.text import read_bytes

MAX_LINES = 1_000_000
MAX_EVENTS_IN_FILE = 20_000
MAX_LISTED_DATES = 100_000  # exceptions and extra dates
LONGEST_VALUE = 4_000  # a description is cut to this; the rest is not needed

_DATE_LISTS = ("EXDATE", "RDATE")
_READ = {
    "VCALENDAR": {"METHOD", "X-WR-TIMEZONE", "X-CALENDARSERVER-ACCESS"},
    "VTIMEZONE": {"TZID"},
    **dict.fromkeys(("STANDARD", "DAYLIGHT"), frozenset({"DTSTART", "RRULE", "TZOFFSETFROM", "TZOFFSETTO"})),
    "VEVENT": {
        *("UID", "SEQUENCE", "DTSTAMP", "LAST-MODIFIED", "RECURRENCE-ID", "STATUS", "CLASS"),
        *("SUMMARY", "LOCATION", "DESCRIPTION", "DTSTART", "DTEND", "DURATION", "RRULE", "EXRULE", *_DATE_LISTS),
        "X-MICROSOFT-CDO-ALLDAYEVENT",
    },
}
_NAME = re.compile(r"([\w-]+) *[:;]")
_FOLD = re.compile(rb"\n[ \t]")


@dataclass(frozen=True)
class Property:
    parameters: dict[str, str]
    value: str


@dataclass
class Component:
    kind: str
    lines: dict[str, list[str]] = field(default_factory=dict)
    parts: list["Component"] = field(default_factory=list)

    def all(self, name: str) -> list[Property]:
        """Raises ValueError for a damaged line, without its words."""
        found = []
        for line in self.lines.get(name, ()):
            try:
                _, parameters, value = Contentline(line if name in _DATE_LISTS else line[:LONGEST_VALUE]).parts()
            except ValueError:
                raise ValueError(f"has a damaged {name} line") from None
            found.append(Property({key.upper(): str(one) for key, one in parameters.items()}, value.strip()))
        return found

    def text(self, name: str) -> str:
        return next((one.value for one in self.all(name)), "")

    def of_kind(self, kind: str) -> list["Component"]:
        return [part for part in self.parts if part.kind == kind]


def read_ics(path: Path, problems: Problems) -> list[Component]:
    """The calendars in a file, which is usually one."""
    if (content := read_bytes(path, problems)) is None:
        return []
    try:
        # A long line may be folded in the middle of a letter, so it is joined before it is decoded.
        return _calendars(as_text(_FOLD.sub(b"", content.replace(b"\r\n", b"\n"))))
    except (FoyerError, ValueError) as cause:
        problems.error(Place(str(path)), str(cause))
        return []


def _calendars(text: str) -> list[Component]:
    if text.count("\n") > MAX_LINES:
        raise ValueError(f"passes the limit of {MAX_LINES:,} lines; export fewer years")
    if text.upper().count("\nBEGIN:VEVENT") > MAX_EVENTS_IN_FILE:
        raise ValueError(f"passes the limit of {MAX_EVENTS_IN_FILE:,} events; export fewer years")
    whole, dates = Component(""), 0
    stack = [whole]
    for line in Contentlines.from_ical(text.lstrip()):  # type: ignore[no-untyped-call]
        name = found[1].upper() if (found := _NAME.match(line)) else ""
        if name == "BEGIN":
            stack.append(Component(line.partition(":")[2].strip().upper()))
            stack[-2].parts.append(stack[-1])
        elif name == "END":
            if len(stack) == 1 or stack.pop().kind != line.partition(":")[2].strip().upper():
                raise ValueError("is damaged, since its BEGIN and END lines do not match; export it again")
        elif name in _READ.get(stack[-1].kind, ()):
            stack[-1].lines.setdefault(name, []).append(line)
            dates += line.count(",") + 1 if name in _DATE_LISTS else 0
    if len(stack) > 1:
        raise ValueError("is cut short; export it again")
    if dates > MAX_LISTED_DATES:
        raise ValueError(f"passes the limit of {MAX_LISTED_DATES:,} exceptions and extra dates; export fewer years")
    if not (calendars := whole.of_kind("VCALENDAR")):
        raise ValueError("is not a calendar; export it again as iCalendar (.ics)")
    return calendars
