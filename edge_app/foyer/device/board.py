"""The computer's own health: power, heat, free space and restarts."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from foyer.core.events import Fault
from foyer.core.files import StateFile
from foyer.core.sysfs import read_or_nothing
from foyer.device.findings import Finding, failures, not_measured

SYSFS = Path("/sys/class")
CONTROLLERS = Path("/sys/fs/cgroup/cgroup.controllers")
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
    last_stop: str = ""  # this alone is carried into the next boot
    format: int = 1


class Board:
    def __init__(self, data: Path, boot_id: str) -> None:
        self._data = data
        self._file = StateFile(data / "boot.json", _Boot)
        self._hot = False
        self._keeping = False
        self._boot = kept = self._file.found or _Boot(boot_id)
        if kept.id != boot_id:
            cut_off = "the power was cut, or the system froze and was reset"
            self._boot = _Boot(boot_id, last_stop=cut_off if kept.running else kept.last_stop)

    @property
    def last_stop(self) -> str:
        return self._boot.last_stop

    def note_start(self) -> float:
        """Returns how long to wait first, which grows with each start in a row that has failed."""
        boot, self._keeping = self._boot, True
        if boot.running:
            boot = replace(boot, crashes=boot.crashes + 1, last_stop="it crashed, froze or ran out of memory")
        self._keep(replace(boot, running=False, failed_starts=boot.failed_starts + 1))
        return float(min(2**boot.failed_starts - 1, LONGEST_BACK_OFF_S))

    def note_ready(self) -> None:
        self._keep(replace(self._boot, running=True, failed_starts=0))

    def note_clean_exit(self) -> None:
        self._keep(replace(self._boot, running=False, failed_starts=0, last_stop="it was told to stop"))

    def note_failure(self, cause: str) -> None:
        boot = self._boot
        self._keep(replace(boot, running=False, crashes=boot.crashes + boot.running, last_stop=cause))

    def readings(self) -> dict[str, object]:
        """None stands for what this board or its kernel cannot measure."""
        return {
            "under_voltage": self._under_voltage(),
            "temperature_c": _temperature_c(),
            "fan_rpm": _fan("fan1_input"),
            "free_mb": self._free_mb(),
            "crashes_since_boot": self._boot.crashes,
        }

    def check(self) -> list[Fault]:
        """Call it every two seconds: the kernel clears the under-voltage alarm that soon, so it is latched here."""
        if _voltage_alarm() and not self._boot.under_voltage:
            self._keep(replace(self._boot, under_voltage=True))
        self._hot = (_temperature_c() or 0) >= (COOLED_C if self._hot else HOT_C)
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

    def findings(self) -> Iterator[Finding]:
        """A part passes only on a reading."""
        failed = {finding.part: finding for finding in failures(self.check())}
        degrees = _temperature_c()
        for part, reading in (
            ("power", None if self._under_voltage() is None else "no dip in voltage has been seen"),
            ("temperature", None if degrees is None else f"{degrees:.0f} °C"),
            ("disk", f"{self._free_mb():,} MB is free"),
        ):
            well = Finding(part, "ok", reading) if reading else not_measured(part, "this system has no sensor for it")
            yield failed.pop(part, well)
        yield _judge_fan()
        yield _judge_memory_limit()
        yield from failed.values()

    def _under_voltage(self) -> bool | None:
        return self._boot.under_voltage or (None if _voltage_alarm() is None else False)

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


def _judge_fan() -> Finding:
    if (rpm := _fan("fan1_input")) is None:
        return not_measured("fan", "none is fitted, or this system cannot read it")
    if rpm:
        return Finding("fan", "ok", f"it turns at {rpm:,} rpm")
    if _fan("pwm1"):
        return Finding("fan", "failed", "it is switched on, and does not turn", "Check its plug, and clear its blades")
    return not_measured("fan", "it is switched off while the processor is cool")


def _judge_memory_limit() -> Finding:
    # Not the command line: a mended one has both cgroup_disable=memory and cgroup_enable=memory.
    if not CONTROLLERS.exists():
        return not_measured("memory limit", "this system does not list its cgroup controllers")
    if "memory" in read_or_nothing(CONTROLLERS).split():
        return Finding("memory limit", "ok", "the kernel can enforce one")
    cause = "the kernel ignores it, as it does when started with cgroup_disable=memory"
    remedy = "Add cgroup_enable=memory to the line in cmdline.txt on the boot partition, and restart"
    return Finding("memory limit", "failed", cause, remedy)


def _voltage_alarm() -> int | None:
    return _sensor("hwmon/*/name", "rpi_volt", "in0_lcrit_alarm")


def _temperature_c() -> float | None:
    millidegrees = _sensor("thermal/*/type", "cpu-thermal", "temp")
    return None if millidegrees is None else millidegrees / 1000


def _fan(reading: str) -> int | None:
    return _sensor("hwmon/*/name", "pwmfan", reading)


def _sensor(pattern: str, name: str, reading: str) -> int | None:
    """Sought each time, as its driver may load after the kiosk has started."""
    for path in SYSFS.glob(pattern):
        if read_or_nothing(path) == name:
            with suppress(ValueError):
                return int(read_or_nothing(path.with_name(reading)))
    return None
