"""Names the columns of a timetable that has one for each trip. People number those, or leave their headings out."""

import re
from collections.abc import Iterator
from itertools import count

from foyer_tools.tables.layout import MAX_TITLE_ROWS, Grid
from foyer_tools.venue_reader.layouts import DEPARTURES

TRIP = "trip_"
_A_TRIPS_HEADING = re.compile(
    r"(?:(?:trip|run|journey|bus|train|tram|ferry|sailing|service|departure|departs|dep|time|column|col|t)s?[ _.#-]*\d+"
    r"|\d+(?:st|nd|rd|th)?(?: \w+)?|trip|trip \w)"
)


def with_trips_named(grid: Grid) -> Iterator[tuple[int, list[str]]]:
    rows = [(number, list(cells)) for number, cells in grid if any(cells)]
    if not rows:
        return
    headings = max((cells for _, cells in rows[:MAX_TITLE_ROWS]), key=DEPARTURES.headings_in)
    filled = {at for _, cells in rows for at, cell in enumerate(cells) if cell.strip()}
    original, numbers, has_departs = list(headings), count(1), False
    headings += [""] * (max(filled, default=0) + 1 - len(headings))
    for at, heading in enumerate(headings):
        is_departs = DEPARTURES.column(heading) == "departs"
        is_a_trip = _A_TRIPS_HEADING.fullmatch(heading.strip().lower()) if heading.strip() else at in filled
        if is_a_trip or (is_departs and has_departs):
            headings[at] = f"{TRIP}{next(numbers)}"
        has_departs |= is_departs
    yield from ((number, headings if cells == original else cells) for number, cells in rows)
