"""Turns an instant into the venue's own time, in which all its tables are written."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class LocalTime:
    """The first two are naive. They differ only in the hour that is repeated when the clocks go back."""

    shown: datetime  # what a clock on the wall shows
    reached: datetime  # the latest that it has shown, so that what has closed or expired does not come back
    exact: datetime  # with its zone


def local_time(now: datetime | None, timezone: str | None) -> LocalTime | None:
    if now is None:
        return None
    shown = reached = now.astimezone(ZoneInfo(timezone)) if timezone else now
    while shown.fold and _is_repeated(reached + _MINUTE):
        reached += _MINUTE
    return LocalTime(shown.replace(tzinfo=None), reached.replace(tzinfo=None), shown)


def _is_repeated(moment: datetime) -> bool:
    return moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
