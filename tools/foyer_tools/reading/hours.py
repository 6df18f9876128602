"""Reads the table `hours`."""

from datetime import date, datetime, time, timedelta

from foyer.english import typed
from foyer.venue import Hours
from foyer_tools.reading.cells import DAY, Cells
from foyer_tools.reading.places import Places
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import quoted

HALF_A_DAY = timedelta(hours=12)
EARLIEST_USUAL_OPENING = time(6)  # "2:00" is more likely to mean the afternoon
LONGEST_USUAL_DAY = timedelta(hours=19)


def read_hours(rows: list[Row], cells: Cells, places: Places) -> list[Hours]:
    return [_read_row(row, cells, places) for row in rows]


def _read_row(row: Row, cells: Cells, places: Places) -> Hours:
    starts, expires = cells.lifetime(row)
    first_day, last_day = starts and starts.date(), expires and (expires - timedelta(seconds=1)).date()
    if first_day and not row["until"]:
        cells.problems.warn(row.place, "with no until, these hours never end; for one day, put its date in both")
    if not any(row[column] for column in ("days", "opens", "closes", "from", "until")):
        cells.problems.error(row.place, "has a place, and no days or times; fill them in, or delete the row")
    days = cells.read(row, "days", typed.read_days) or typed.EVERY_DAY
    if first_day and last_day and first_day <= last_day:
        covered = {(first_day + step * DAY).weekday() for step in range(min(7, (last_day - first_day).days + 1))}
        if covered.isdisjoint(days):
            cells.problems.error(row.place, f"no day between from and until is {quoted(row['days'])}")
    opens, closes = _times(row, cells) or (None, None)
    return Hours(places.with_hours(row), days, opens, closes, first_day, last_day)


def _times(row: Row, cells: Cells) -> tuple[time, time] | None:
    """None when it is closed."""
    said = {row["opens"].lower(), row["closes"].lower()} - {""}
    if said <= typed.CLOSED:
        return None
    if said <= typed.ALL_DAY:
        return time(), time()
    if not row["closes"] and len(ends := typed.split_range(row["opens"])) == 2:
        row = Row(row.place, {"opens": ends[0], "closes": ends[1]})
    if not row["opens"] or not row["closes"]:
        cells.problems.error(row.place, "needs a time in both opens and closes, or the word closed")
    opens, closes = cells.read(row, "opens", typed.read_time), cells.read(row, "closes", typed.read_time)
    if not opens or not closes:
        return None
    length = (datetime.combine(date.min, closes.time) - datetime.combine(date.min, opens.time)) % DAY or DAY
    if not opens.certain and opens.time < EARLIEST_USUAL_OPENING:
        cells.problems.error(row.place, f"opens {quoted(row['opens'])} could be am or pm; add which")
    elif not closes.certain and length > HALF_A_DAY:
        cells.problems.error(row.place, f"closes {quoted(row['closes'])} could be am or pm; add which")
    elif closes.time < opens.time and LONGEST_USUAL_DAY < length < DAY and closes.time != time():
        cells.problems.warn(row.place, f"closes at {closes.time:%H:%M} on the next day; check that this is meant")
    return opens.time, closes.time
