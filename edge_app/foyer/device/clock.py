"""Decides whether the kiosk may say anything about "now"."""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from foyer.core.events import Fault
from foyer.core.files import StateFile
from foyer.device.system import System

# A battery clock is read to the second, and the system's drifts from it until the next boot.
BACKWARD_SLACK_S = 120
BATTERY_SLACK_S = 600
RECORD_EVERY_S = 60  # spares the card


@dataclass(frozen=True)
class _Memory:
    battery_set: bool = False  # by a person
    confirmed_in_boot: str | None = None
    latest: float = 0.0  # the last time that is known to have come
    went_back: bool = False
    format: int = 1


class Clock:
    """A `TrustedClock`: calling it gives the time, or None when nothing vouches for it."""

    def __init__(self, data: Path, system: System) -> None:
        self.file = StateFile(data / "clock.json", _Memory)
        self._system = system
        self._lock = threading.Lock()
        self._saving = threading.Lock()  # apart from the other, so that no turn waits for the card
        self._memory = self._saved = self.file.found or _Memory()

    def __call__(self) -> datetime | None:
        now, doubt = self._judge()
        return None if doubt else datetime.fromtimestamp(now, UTC).astimezone()

    @property
    def latest(self) -> float:
        """The latest time on record, in seconds since 1970."""
        return self._memory.latest

    def fault(self) -> Fault | None:
        doubt = self._judge()[1]
        remedy = (
            "Set it with a stick made by `foyer stick prepare --clock`. A battery clock keeps it through the night."
        )
        return Fault("clock", f"The time is not trusted: {doubt}.", remedy) if doubt else None

    def witness(self, seconds: float) -> None:
        """Takes note of proof that this time has come."""
        with self._lock:
            self._memory = replace(self._memory, latest=max(self._memory.latest, seconds))

    def set(self, seconds: float) -> None:
        """A person at the kiosk says that this is the time."""
        self._system.set_time(seconds)
        with self._lock:
            self._memory = _Memory(self._battery_agrees(seconds), self._system.boot_id, seconds)
        self.record()

    def record(self) -> None:
        """Saves what the next boot must know. Not for the turn's thread."""
        self._judge()
        with self._saving, suppress(OSError):  # the data folder's fault is reported on its own
            memory, saved = self._memory, self._saved
            if replace(memory, latest=saved.latest) != saved or abs(memory.latest - saved.latest) >= RECORD_EVERY_S:
                self.file.write(memory)
                self._saved = memory

    def _judge(self) -> tuple[float, str | None]:
        """The system's time, and the reason to doubt it."""
        with self._lock:
            now, memory = self._system.system_time(), self._memory
            if self._system.keeps_own_time:
                return now, None
            if memory.confirmed_in_boot != self._system.boot_id:
                if not memory.battery_set:
                    return now, "nobody has set it since the power came on"
                if not self._battery_agrees(now):
                    return now, "the battery clock has lost it"
            if memory.went_back or now < memory.latest - BACKWARD_SLACK_S:
                # Latched, or a clock that is a week behind would be believed again in a week.
                self._memory = replace(memory, went_back=True)
                return now, "it fell behind a time that the kiosk had already recorded"
            self._memory = replace(memory, latest=max(memory.latest, now))
            return now, None

    def _battery_agrees(self, now: float) -> bool:
        # A Pi 5 has a real-time clock even with no battery, and the system may have made up a recent time at boot.
        battery = self._system.battery_time()
        return battery is not None and abs(battery - now) <= BATTERY_SLACK_S
