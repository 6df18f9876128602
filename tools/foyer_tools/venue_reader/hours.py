"""Reads the table `hours`."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from foyer.core.venue import Hours
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Problems, quoted
from foyer_tools.venue_reader import typed_dates
from foyer_tools.venue_reader.cells import DAY, Cells
from foyer_tools.venue_reader.places import Places

HALF_A_DAY = timedelta(hours=12)
EARLIEST_USUAL_OPENING = time(6)  # "2:00" is more likely to mean the afternoon
EARLIEST_USUAL_CLOSING = time(11)  # "7-9" is as likely to mean the evening
LONGEST_USUAL_DAY = timedelta(hours=17)
LATEST_USUAL_CLOSING = time(2, 30)


def read_hours(rows: list[Row], cells: Cells, places: Places) -> list[Hours]:
    hours = []
    by_day: dict[object, dict[Hours, Row]] = defaultdict(dict)
    for row in rows:
        before = cells.problems.count
        hours.append(read := _read_row(row, cells, places))
        if read.opens and cells.problems.count == before:
            for day in read.days:
                by_day[read.place, read.first_day, read.last_day, day][read] = row
    for same_day in by_day.values():
        _find_clashes(same_day, cells.problems)
    return hours


def _find_clashes(same_day: dict[Hours, Row], problems: Problems) -> None:
    """With "Mon-Fri 9-17" and "Wed 9-13", nothing says whether the second row adds to the first or replaces it."""
    for one, other in pairwise(sorted(same_day, key=lambda hours: hours.opens or time())):
        if (one.opens, one.closes) == (other.opens, other.closes):
            continue
        if not (one.opens and one.closes and other.opens and one.opens < one.closes <= other.opens):
            first, second = sorted((same_day[one].place, same_day[other].place))
            advice = "take the day out of one of them, as in `Mon-Fri except Wed`"
            problems.error(second, f"gives other hours than row {first.row} for the same place and day; {advice}")


def _read_row(row: Row, cells: Cells, places: Places) -> Hours:
    starts, expires = cells.lifetime(row)
    first_day, last_day = starts and starts.date(), expires and (expires - timedelta(seconds=1)).date()
    if first_day and not row["until"]:
        cells.problems.warn(row.place, "with no until, these hours never end; for one day, put its date in both")
    if not any(row[column] for column in ("days", "opens", "closes", "from", "until")):
        cells.problems.error(row.place, "has a place, and no days or times; fill them in, or delete the row")
    days = cells.worded(row, "days", typed_dates.read_days) or typed_dates.EVERY_DAY
    if first_day and last_day and first_day <= last_day:
        covered = {(first_day + step * DAY).weekday() for step in range(min(7, (last_day - first_day).days + 1))}
        if covered.isdisjoint(days):
            cells.problems.error(row.place, f"no day between from and until is {quoted(row['days'])}")
    opens, closes = _times(row, cells) or (None, None)
    return Hours(places.with_hours(row), days, opens, closes, first_day, last_day)


def _in_english(cell: str, cells: Cells) -> str:
    """It stays as it was typed if it cannot be read, for the message."""

    def checked(text: str) -> str:
        if text.lower().rstrip(".") not in typed_dates.CLOSED | typed_dates.ALL_DAY:
            for end in typed_dates.split_range(text.removeprefix("from ")):
                _closing_time(end)
        return text

    with suppress(ValueError):
        return cell and cells.words.reader(checked)(cell)
    return cell


def _closing_time(text: str) -> typed_dates.Clock:
    """In Japan, a bar that closes at one in the morning closes at 25:00."""
    if late := re.fullmatch(r"(2[4-9])[:.]([0-5]\d)(?::00)?", text):
        text = f"{int(late[1]) - 24:02}:{late[2]} am"
    return typed_dates.read_time(text)


def _times(row: Row, cells: Cells) -> tuple[time, time] | None:
    """None when it is closed."""
    row = Row(row.place, {column: _in_english(row[column], cells) for column in ("opens", "closes")})
    said = {row[column].lower().rstrip(".") for column in ("opens", "closes")} - {""}
    if said <= typed_dates.CLOSED:
        return None
    if said <= typed_dates.ALL_DAY:
        return time(), time()
    if not row["closes"] and len(ends := typed_dates.split_range(row["opens"].removeprefix("from "))) == 2:
        row = Row(row.place, {"opens": ends[0], "closes": ends[1]})
    if not row["opens"] or not row["closes"]:
        cells.problems.error(row.place, "needs a time in both opens and closes, or the word closed")
    opens, closes = cells.read(row, "opens", typed_dates.read_time), cells.read(row, "closes", _closing_time)
    if not opens or not closes:
        return None
    length = (datetime.combine(date.min, closes.time) - datetime.combine(date.min, opens.time)) % DAY or DAY
    # A spreadsheet shows a typed 5:00 as 05:00, so after a very long day even that is in doubt.
    till_dawn = length > LONGEST_USUAL_DAY and LATEST_USUAL_CLOSING < closes.time < min(opens.time, time(12))
    is_early = opens.time < EARLIEST_USUAL_OPENING or (
        not closes.certain and opens.time < closes.time < EARLIEST_USUAL_CLOSING
    )
    if not opens.certain and (is_early or typed_dates.may_start_later(opens, closes)):
        cells.problems.error(row.place, f"opens {quoted(row['opens'])} could be am or pm; add which")
    elif (not closes.certain and length > HALF_A_DAY) or (till_dawn and not closes.twelve_hour):
        cells.problems.error(row.place, f"closes {quoted(row['closes'])} could be am or pm; add which")
    return opens.time, closes.time
