"""Gets the time from the technician. The stick only permits this, since it may be days old."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo

from foyer.device.system import System
from foyer.servicing.technician import Technician

EARLIER, LATER, NEXT = "Earlier", "Later", "Next"
TRIES = 2
MAX_STEPS = 200  # of one dial; a chattering button must not keep visitors out for ever


def _day(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y}"


def _time(moment: datetime) -> str:
    return f"{moment:%H:%M}"


# What each dial is called, what one step adds, how it reads out, and how it turns. None carries into another.
_DIALS: tuple[tuple[str, str, Callable[[datetime], str], Callable[[datetime, int], datetime]], ...] = (
    ("the day", "a day", _day, lambda at, by: at + timedelta(days=by)),
    ("the hour", "an hour", _time, lambda at, by: at.replace(hour=(at.hour + by) % 24)),
    ("the tens of minutes", "ten", _time, lambda at, by: at.replace(minute=(at.minute + 10 * by) % 60)),
    ("the minute", "one", _time, lambda at, by: at.replace(minute=at.minute // 10 * 10 + (at.minute + by) % 10)),
)


def describe(seconds: float, zone: tzinfo) -> str:
    moment = datetime.fromtimestamp(seconds, zone)
    return f"{_time(moment)}{' UTC' if zone is UTC else ''} on {_day(moment)}"


def ask_time(technician: Technician, system: System, zone: tzinfo, earliest: float, latest: float) -> float | None:
    """The present time between those bounds, in seconds since 1970. None unless they confirmed one."""
    now = system.system_time()
    if earliest <= now <= latest and technician.vouches(f"Is it now {describe(now, zone)}?"):
        return system.system_time()
    for _ in range(TRIES):
        # The button only goes forward, so the dials start from the earliest day.
        start = datetime.fromtimestamp(earliest, zone)
        if earliest <= now <= latest:
            start = datetime.combine(start.date(), datetime.fromtimestamp(now, zone).timetz())
        start = start.replace(second=0, microsecond=0)
        chosen = _turn_dials(technician, start)
        dialled_at = system.running_time()
        if not earliest - 60 < chosen.timestamp() <= latest:
            if chosen == start:
                return None
            technician.tell(f"This stick allows only {describe(earliest, zone)} to {describe(latest, zone)}.")
        elif technician.vouches(f"Set the clock to {describe(chosen.timestamp(), zone)}?"):
            return chosen.timestamp() + system.running_time() - dialled_at
        elif chosen == start:
            return None  # nobody is there
    return None


def _turn_dials(technician: Technician, moment: datetime) -> datetime:
    technician.forget_inputs()
    for name, step, read, turn in _DIALS:
        help_text = f"Set {name}. Each press adds {step}. Wait when it is right."
        for count in range(MAX_STEPS):
            spoken = read(moment) if count else f"{help_text} {read(moment)}"
            text = f"{help_text}\n{describe(moment.timestamp(), moment.tzinfo or UTC)}"
            choice = technician.choose(text, (EARLIER, LATER, NEXT), button=LATER, spoken=spoken)
            if choice in (NEXT, None):
                break
            moment = turn(moment, 1 if choice == LATER else -1)
    return moment
