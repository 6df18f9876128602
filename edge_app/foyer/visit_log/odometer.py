"""Seconds that have passed since the log began. Rows age by it, since the clock may be wrong for years."""

from dataclasses import dataclass, replace

from foyer.visit_log.records import DAY_S, LEAP_DOUBTED_S

SHORT_BOOT_S = 900  # these count no day, or a weak power supply would age the whole log away in a night
LONGEST_CLOSURE_S = 120 * DAY_S  # a battery clock is believed when it says that the power was off this long
LONGEST_CORRECTION_S = 4 * DAY_S  # and a person who puts the clock on by a long weekend


@dataclass(frozen=True)
class Leap:
    """Time that only the clock says has passed. It ages nothing until the clock has stood by it."""

    seconds: float
    odometer: float  # rows up to here were written before it
    to: float  # what the clock then said


@dataclass(frozen=True)
class Odometer:
    seconds: float = 0.0
    boot_id: str = ""  # the last one whose time switched off has been counted
    trusted_at: tuple[float, float] | None = None  # the last trusted time, and `seconds` then
    doubted: Leap | None = None
    settled: Leap | None = None  # just counted in `seconds`, so the rows written since it must be moved on too

    def advance(
        self, elapsed_s: float, boot_id: str, up_s: float, now: float | None, starting: bool = False
    ) -> "Odometer":
        seconds = self.seconds + elapsed_s
        if now is not None and self.trusted_at:
            then, seconds_then = self.trusted_at
            gain_s = now - then - (seconds - seconds_then)
            believed_s = LONGEST_CLOSURE_S if starting else LONGEST_CORRECTION_S
            return self._follow_clock(seconds, boot_id, now, gain_s, believed_s)
        if up_s < SHORT_BOOT_S:
            boot_id = self.boot_id
        elif boot_id != self.boot_id:
            seconds += DAY_S  # nobody knows how long the power was off: most often a night, sometimes a weekend
        return Odometer(seconds, boot_id, self.trusted_at if now is None else (now, seconds), self.doubted)

    def _follow_clock(self, seconds: float, boot_id: str, now: float, gain_s: float, believed_s: float) -> "Odometer":
        doubted, settled = self.doubted, None
        if doubted and gain_s < 0:  # it has been put back
            left_s = doubted.seconds + gain_s
            doubted = replace(doubted, seconds=left_s, to=doubted.to + gain_s) if left_s > DAY_S else None
        if doubted and now >= doubted.to + LEAP_DOUBTED_S:
            seconds += doubted.seconds
            settled, doubted = doubted, None
        if gain_s <= believed_s:
            seconds += max(0.0, gain_s)
        elif doubted:
            doubted = Leap(doubted.seconds + gain_s, doubted.odometer, now)
        else:
            doubted = Leap(gain_s, seconds, now)
            seconds += 1  # which parts the rows to come from those before
        return Odometer(seconds, boot_id, (now, seconds), doubted, settled)
