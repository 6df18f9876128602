"""The computer's own health: power, heat, free space and restarts."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from foyer.core.events import Fault
from foyer.core.files import StateFile
from foyer.core.sysfs import read_or_nothing

SYSFS = Path("/sys/class")
HOT_C = 80.0  # where a Pi begins to slow itself
COOLED_C = 75.0
LOW_SPACE_MB = 100
MANY_CRASHES = 3
LONGEST_BACK_OFF_S = 60


@dataclass(frozen=True)
class _Boot:
    """What outlives the process, until the power is next cut."""

    id: str
    running: bool = False
    crashes: int = 0
    failed_starts: int = 0  # in a row
    under_voltage: bool = False
    format: int = 1


class Board:
    def __init__(self, data: Path, boot_id: str) -> None:
        self._data = data
        self._file = StateFile(data / "boot.json", _Boot)
        self._alarm = _sensor("hwmon/*/name", "rpi_volt", "in0_lcrit_alarm")
        self._thermometer = _sensor("thermal/*/type", "cpu-thermal", "temp")
        self._hot = False
        self._keeping = False
        kept = self._file.found
        self._boot = kept if kept and kept.id == boot_id else _Boot(boot_id)

    def note_start(self) -> float:
        """Returns how long to wait first, which grows with each start in a row that has failed."""
        boot, self._keeping = self._boot, True
        self._keep(
            replace(boot, running=False, crashes=boot.crashes + boot.running, failed_starts=boot.failed_starts + 1)
        )
        return float(min(2**boot.failed_starts - 1, LONGEST_BACK_OFF_S))

    def note_ready(self) -> None:
        self._keep(replace(self._boot, running=True, failed_starts=0))

    def note_clean_exit(self) -> None:
        self._keep(replace(self._boot, running=False, failed_starts=0))

    def readings(self) -> dict[str, object]:
        return {
            "under_voltage": self._boot.under_voltage if self._alarm else None,
            "temperature_c": self._temperature_c(),
            "free_mb": self._free_mb(),
            "crashes_since_boot": self._boot.crashes,
        }

    def check(self) -> list[Fault]:
        """Call it every two seconds: the kernel clears the under-voltage alarm that soon, so it is latched here."""
        if read_or_nothing(self._alarm) == "1" and not self._boot.under_voltage:
            self._keep(replace(self._boot, under_voltage=True))
        self._hot = (self._temperature_c() or 0) >= (COOLED_C if self._hot else HOT_C)
        faults = []
        if self._boot.under_voltage:
            remedy = "Use the official power supply, and give a loudspeaker or monitor its own"
            faults.append(Fault("power", "the voltage has dipped since the kiosk was switched on", remedy))
        if self._hot:
            faults.append(Fault("temperature", "the processor is too hot", "Clear the vents, or fit a fan"))
        if self._free_mb() < LOW_SPACE_MB:
            remedy = f"Collect the logs with a stick, then free space in {self._data} or use a larger card"
            faults.append(Fault("disk", f"less than {LOW_SPACE_MB} MB is free", remedy))
        if self._boot.crashes >= MANY_CRASHES:
            remedy = "Switch it off and on; if this returns, collect the health report with a stick"
            faults.append(Fault("restarts", "Foyer has restarted several times since it was switched on", remedy))
        return faults

    def _temperature_c(self) -> float | None:
        millidegrees = read_or_nothing(self._thermometer)
        return int(millidegrees) / 1000 if millidegrees else None

    def _free_mb(self) -> int:
        for folder in (self._data, *self._data.absolute().parents):
            with suppress(OSError):
                return shutil.disk_usage(folder).free // 2**20
        return 0

    def _keep(self, boot: _Boot) -> None:
        self._boot = boot
        if self._keeping:
            with suppress(OSError):
                self._file.write(boot)


def _sensor(pattern: str, name: str, reading: str) -> Path | None:
    return next((path.with_name(reading) for path in SYSFS.glob(pattern) if read_or_nothing(path) == name), None)
