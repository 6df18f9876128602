"""Reads the times of a timetable as people type them. It raises ValueError, worded for the author."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from foyer_tools.venue_reader.typed_dates import Clock, may_start_later, read_time

HOUR, DAY = 60, 24 * 60
EVENING, NIGHT_ENDS = 18 * HOUR, 5 * HOUR
LONGEST_INTERVAL = 12 * HOUR
HOW = "write 06:05, or several times, or such as `every 20 minutes from 07:00 to 19:00`"

_NUMBERS = {"one": 1, "two": 2, "other": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10, "twelve": 12}
_NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40}
_INTERVALS = {"hourly": 60, "hour": 60, "on the hour": 60, "half hour": 30, "half an hour": 30, "half hourly": 30}
_INTERVALS |= {"quarter hour": 15, "quarter of an hour": 15}
_PARTS = re.compile(
    r"(?P<past>(?:(?:hourly|every hour),? )?(?:at )?(?::?\d\d?(?:,| and| &)? )+"
    r"(?:min(?:ute)?s? )?past(?: (?:each|every|the))?(?: hour)?"
    r"|(?:hourly|every hour),? (?:at|on) (?:(?:xx)?:\d\d(?:,| and| &)? ?)+)"
    rf"|every (?P<count>\d+|{'|'.join(_NUMBERS)})(?: ?(?:min(?:ute)?s?|m|'|(?P<hours>h(?:ou)?rs?|h)))?(?![\w:])"
    rf"|(?:every )?(?P<interval>{'|'.join(sorted(_INTERVALS, key=len, reverse=True)).replace(' ', '[ -]')})\b"
    r"|(?P<time>(?:12 ?)?(?:noon|midday|midnight)|\d+(?:[:.h]\d+)*(?: ?[ap]\.?m\b\.?|[ap]\b| ?(?:hrs|h|o'?clock)\b)?)"
    r"|(?P<to>[-–—]|(?:to|until|till|til|through|last)\b)"
    r"|(?P<between>between\b)|(?P<and>and\b|&)"
    r"|[\s,;/|.()]+|(?:from|then|at|first|also|starting|about|approx)\b"
)
_SHAPES = re.compile("ETUT|TUTE|TEUT|EUT|T")  # of times, "every" and "until"
_PAST_MIDNIGHT = re.compile(r"(2[4-9])[:.h]?([0-5]\d)(?::\d\d)?")


@dataclass(frozen=True)
class _Every:
    minutes: int
    past: tuple[int, ...] = ()  # each hour


def shows_24_hours(text: str) -> bool:
    return bool(
        re.search(
            r"(?<![\d:.])(?:1[3-9]|2\d|0\d)[:.h]?[0-5]\d(?![\d:.]* ?[ap])|(?:to|until|-) ?(?:1[3-9]|2[0-4])\b", text
        )
    )


def is_a_time(text: str) -> bool:
    with suppress(ValueError):
        return bool(_time(text.lower()))
    return False


def read_times(text: str, previous: int | None, is_24_hour: bool) -> list[int]:
    """In minutes from the start of the day. One that follows a late `previous` is after that night's midnight."""
    text = " ".join(text.lower().split())
    parts = [_time(text)] if is_a_time(text) else list(_parts(text))
    kinds = "".join("T" if isinstance(part, tuple) else "E" if part else "U" for part in parts)
    minutes: list[int] = []
    at = 0
    while at < len(parts):
        if not (shape := _SHAPES.match(kinds, at)):
            raise ValueError(f"does not say how often, from when and until when; {HOW}")
        own, at = parts[at : shape.end()], shape.end()
        times = [part for part in own if isinstance(part, tuple)]
        every = next((part for part in own if isinstance(part, _Every)), None)
        if every is None:
            minutes.append(_after(previous, times[0], is_24_hour))
        else:
            minutes += _repeated(every, times, previous, is_24_hour)
        previous = minutes[-1] if minutes else None
    if not minutes:
        raise ValueError(f"has no time; {HOW}")
    return minutes


def _parts(text: str) -> Iterator[tuple[int, Clock] | _Every | None]:
    """None stands for "until"."""
    at, is_between = 0, False
    while at < len(text):
        if not (found := _PARTS.match(text, at)):
            raise ValueError(f"is not understood from `{text[at:].split()[0][:20]}`; {HOW}")
        at = found.end()
        if found["time"]:
            yield _time(found["time"])
        elif found["past"]:
            yield _Every(HOUR, tuple(map(int, re.findall(r"\d+", found["past"]))))
        elif found["count"]:
            yield _Every((_NUMBERS.get(found["count"]) or int(found["count"])) * (HOUR if found["hours"] else 1))
        elif interval := (found["interval"] or "").replace("-", " "):
            yield _Every(_INTERVALS[interval], (0,) if interval == "on the hour" else ())
        elif found["to"] or (found["and"] and is_between):
            yield None
        is_between = bool(found["between"]) or (is_between and not found["and"])


def _time(text: str) -> tuple[int, Clock]:
    if late := _PAST_MIDNIGHT.fullmatch(text):
        return int(late[1]) * HOUR + int(late[2]), read_time("00:00")
    clock = read_time(text)
    return clock.time.hour * HOUR + clock.time.minute + DAY * (text == "24" or "midnight" in text), clock


def _after(previous: int | None, time: tuple[int, Clock], is_24_hour: bool) -> int:
    minutes, clock = time
    if previous is not None and previous >= EVENING and minutes < NIGHT_ENDS and (clock.certain or is_24_hour):
        return minutes + DAY
    if not (clock.certain or is_24_hour) and minutes < max(previous or 0, NIGHT_ENDS):
        raise ValueError(f"has {clock.time.hour}:{clock.time.minute:02}, which could be am or pm; add which")
    return minutes


def _repeated(every: _Every, times: list[tuple[int, Clock]], previous: int | None, is_24_hour: bool) -> list[int]:
    first = _after(previous, times[0], is_24_hour) if len(times) > 1 else previous
    if first is None:
        raise ValueError(f"does not say when the first one leaves; {HOW}")
    last, clock = times[-1]
    if (last <= first and not clock.certain and first < EVENING) or may_start_later(times[0][1], clock):
        raise ValueError("has a time that could be am or pm; add which")
    last += DAY * (last < first)
    if not 0 < every.minutes <= LONGEST_INTERVAL or any(past >= HOUR for past in every.past) or last < first:
        raise ValueError(f"is not a timetable that could run; {HOW}")
    if not every.past:
        return list(range(first, last + 1, every.minutes))
    return [minute for minute in range(first, last + 1) if minute % HOUR in every.past]
