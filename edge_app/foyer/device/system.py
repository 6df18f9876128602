"""The computer under the kiosk: its boot, its clocks, and the things that need root."""

import socket
import time
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.files import replace_file
from foyer.core.sysfs import read_or_nothing

HELPER_PATIENCE_S = 30
LONGEST_REPLY_BYTES = 1024
CLOSE_ENOUGH_S = 60  # a technician gives the time to the minute


class System:
    """`root_helpers` is the folder of the sockets behind which systemd runs the helpers that have root."""

    def __init__(self, root_helpers: Path | None = None, root: Path = Path("/")) -> None:
        self._root_helpers = root_helpers
        self._root = root
        self.boot_id = self._read("proc/sys/kernel/random/boot_id")
        # Laptops and desktops have a battery, a network and an owner who sees the time.
        self.keeps_own_time = root_helpers is None and "Raspberry Pi" not in self._read("proc/device-tree/model")

    def system_time(self) -> float:
        return time.time()

    def running_time(self) -> float:
        """Seconds since the boot."""
        return time.monotonic()

    def battery_time(self) -> float | None:
        """What the real-time clock says. None when there is none, or it knows that it has stopped."""
        seconds = self._read("sys/class/rtc/rtc0/since_epoch")
        return float(seconds) if seconds.isdigit() else None

    def set_time(self, seconds: float) -> None:
        """Sets the system's clock, and the battery clock if there is one."""
        if self._root_helpers is not None:
            _tell_helper(self._root_helpers / "clock", b"%d\n" % round(seconds))
        elif abs(seconds - self.system_time()) > CLOSE_ENOUGH_S:
            raise FoyerError("the kiosk may not set the clock, as it was started without --steward")

    def write_trust_backup(self, path: Path, content: bytes) -> None:
        """Writes the trust backup. On a kiosk it lies on the boot partition, which only root can write."""
        if self._root_helpers is not None:
            _tell_helper(self._root_helpers / "keepsake", content)
        else:
            replace_file(path, content)

    def ask_updater(self, request: str, patience_s: float = HELPER_PATIENCE_S) -> bytes | None:
        """The reply of the helper that updates the system. None where there is none: only Foyer's image has it."""
        if self._root_helpers is None or not (address := self._root_helpers / "system").exists():
            return None
        return _ask_helper(address, f"{request}\n".encode(), patience_s)

    def _read(self, name: str) -> str:
        return read_or_nothing(self._root / name)


def _tell_helper(address: Path, request: bytes) -> None:
    if _ask_helper(address, request, HELPER_PATIENCE_S).strip() != b"ok":
        raise FoyerError(f"{address}: the helper failed; see the system journal")


def _ask_helper(address: Path, request: bytes, patience_s: float) -> bytes:
    try:
        with socket.socket(socket.AF_UNIX) as helper:
            helper.settimeout(patience_s)
            helper.connect(str(address))
            helper.sendall(request)
            helper.shutdown(socket.SHUT_WR)
            return helper.recv(LONGEST_REPLY_BYTES)
    except OSError as error:
        raise FoyerError(f"{address}: the helper does not answer ({error.strerror or 'timed out'})") from error
