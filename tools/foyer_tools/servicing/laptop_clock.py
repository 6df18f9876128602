"""How far the laptop's clock is believed. A leap may be a holiday or a wrong date, so at first it deletes nothing."""

from dataclasses import dataclass, replace
from datetime import datetime

from foyer.visit_log.records import DAY_S, LEAP_DOUBTED_S

LONGEST_STEP_S = 35 * DAY_S  # so that a round each month raises no doubt
ZONE_ERROR_S = DAY_S


@dataclass(frozen=True)
class LaptopClock:
    believed: float  # a time that has surely come, in seconds since 1970
    now: float  # what the clock said last
    doubted: float | None = None  # what it said when it first leapt

    @property
    def surely(self) -> float:
        """Only what had expired by this time may be deleted."""
        return min(self.believed, self.now)

    def reading(self, now: float) -> "LaptopClock":
        believed, doubted = self.believed, self.doubted
        if doubted is not None and now >= doubted + LEAP_DOUBTED_S and not _follows(now, believed):
            believed, doubted = doubted, None  # nobody has put it back
        if _follows(now, believed):
            return LaptopClock(max(believed, now), now)
        return LaptopClock(believed, now, doubted if doubted is not None and _follows(now, doubted) else now)

    def witnessed(self, seconds: float) -> "LaptopClock":
        """A kiosk's trusted clock has shown this time."""
        if self.believed < seconds <= self.now + ZONE_ERROR_S:
            return replace(self, believed=min(seconds, self.now)).reading(self.now)
        return self

    def doubt(self) -> str | None:
        if self.doubted is None:
            return None
        days = round(abs(self.now - self.believed) / DAY_S)
        side = "after" if self.now > self.believed else "before"
        return (
            f"this laptop says that it is {describe(self.now)}, {days:,} days {side} Foyer last trusted its clock. "
            "If that is wrong, put it right: nothing has been deleted by it. If it is right, visitors' words over "
            "90 days old are hidden now, and are deleted in a week, or at once by `foyer key confirm-date`"
        )


def describe(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds)
    return f"{moment:%H:%M} on {moment.day} {moment:%B %Y}"


def _follows(now: float, earlier: float) -> bool:
    return -ZONE_ERROR_S <= now - earlier <= LONGEST_STEP_S
