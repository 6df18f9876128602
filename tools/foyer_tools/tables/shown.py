"""Writes an xlsx cell's value as its author saw it. The file keeps only a number and the name of a format."""

import re
from datetime import date, datetime, time, timedelta

_CURRENCY = re.compile(r"\[\$([^\]-]*)[^\]]*\]")
_LAYOUT_MARKS = re.compile(r'\[[^\]]*\]|[_*].|[\\"]')
_DIGITS = re.compile(r"(?P<before>[^0#?]*)(?P<whole>[0#?,]+)(?:\.(?P<decimals>[0#?]+))?(?P<after>[^0#?]*)")
_GROUPED_DIGITS = re.compile(r"[0# ()+-]*0[0# ()+-]*")  # such as 00000 000000, for a phone number
_DAY_ONE = datetime(1900, 1, 1)
_HALF_SECOND = timedelta(milliseconds=500)  # a time is stored as a fraction of a day, a shade out


def shown(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return _number(value, number_format)
        case datetime() if value.year <= _DAY_ONE.year:  # 24:00 in a cell formatted for times
            return _clock(value - _DAY_ONE + timedelta(days=1), number_format)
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
    hour, minute = divmod((since_midnight + _HALF_SECOND) // timedelta(minutes=1), 60)
    if "am/pm" in number_format.lower():
        return f"{(hour - 1) % 12 + 1}:{minute:02} {'am' if hour % 24 < 12 else 'pm'}"
    return f"{hour:02}:{minute:02}" if "hh" in number_format.lower() else f"{hour}:{minute:02}"


def _number(value: float, number_format: str) -> str:
    pattern = _LAYOUT_MARKS.sub("", _CURRENCY.sub(r"\1", number_format.split(";")[0])).strip()
    if value >= 0 and (parts := _DIGITS.fullmatch(pattern)):
        scaled = value * 100 if "%" in pattern else value
        places = len(parts["decimals"] or "")
        digits = f"{scaled:{',' if ',' in parts['whole'] else ''}.{places}f}"
        digits = digits.zfill(parts["whole"].count("0") + (places and places + 1))
        return parts["before"] + digits + parts["after"]
    slots = pattern.count("0") + pattern.count("#")
    if _GROUPED_DIGITS.fullmatch(pattern) and 0 <= value < 10**slots and value == int(value):
        padded = iter(str(int(value)).zfill(slots))
        return re.sub("[0#]", lambda _: next(padded), pattern)
    return f"{value:.15g}"
