"""Writes an xlsx cell's value as its author saw it. The file keeps only a number and the name of a format."""

import re
from datetime import date, datetime, time, timedelta

from foyer_tools.tables.number_formats import shown_minutes, shown_number, shown_text

_WORDING = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.|;.*')
_DAY_ONE = datetime(1900, 1, 1)
_HALF_SECOND = timedelta(milliseconds=500)  # a time is stored as a fraction of a day, a shade out


def shown(value: object, number_format: str) -> str:
    parts = _WORDING.sub("", number_format).lower() if isinstance(value, datetime) else ""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return shown_number(value, number_format)
        case str():
            return shown_text(value, number_format)
        case datetime() if value.year <= _DAY_ONE.year:  # 24:00 in a cell formatted for times
            return _clock(value - _DAY_ONE + timedelta(days=1), number_format)
        case datetime() if parts in {"ddd", "dddd"}:
            return value.strftime("%a" if parts == "ddd" else "%A")
        case datetime() if "h" in parts and "d" not in parts and "y" not in parts:
            return shown(value.time(), number_format)
        case datetime():
            moment = (value + _HALF_SECOND).replace(microsecond=0)
            if moment.time() == time():
                return f"{moment.date()} 00:00:00" if "h" in number_format.lower() else str(moment.date())
            return moment.isoformat(" ", "minutes")
        case time():
            return _clock(datetime.combine(date.min, value) - datetime.min, number_format)
        case timedelta():
            return _clock(value, number_format)
    return str(value)


def _clock(since_midnight: timedelta, number_format: str) -> str:
    if re.match(r"\[?mm?(\]|:ss)|\[ss?\]", number_format, re.IGNORECASE):
        return shown_minutes(round(since_midnight.total_seconds()), number_format)
    hour, minute = divmod((since_midnight + _HALF_SECOND) // timedelta(minutes=1), 60)
    if "am/pm" in number_format.lower():
        return f"{(hour - 1) % 12 + 1}:{minute:02} {'am' if hour % 24 < 12 else 'pm'}"
    return f"{hour:02}:{minute:02}" if "hh" in number_format.lower() else f"{hour}:{minute:02}"
