"""Runs the kiosk's browser under its own unit, and feeds that unit's watchdog only while the page draws."""

import argparse
import os
import subprocess
import time
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from foyer.core.sysfs import read_or_nothing
from foyer.device.systemd import notify

ADDRESS_FILE = "screen-address"
DISPLAYS = Path("/sys/class/drm")
CHECK_EVERY_S = 5.0
FIRST_DRAWING_S = 150.0  # on top of the watchdog: a start that is only slow must not be killed for ever
PATIENCE_S = 5.0


def point_browser(address: str, screens: int, touch: bool) -> None:
    """Called by the kiosk. The browser runs as another user, who cannot read the device settings."""
    if folder := os.environ.get("RUNTIME_DIRECTORY"):
        with suppress(OSError):
            path = Path(folder, ADDRESS_FILE)
            page = address + ("both" if screens == 2 else "") + ("" if touch else "?touch=no")
            path.write_text(page if screens else "")
            path.chmod(0o644)


def supervise(address_file: Path, command: list[str]) -> int:
    """Returns when the browser has ended or must show another page. systemd then starts this again."""
    notify("READY=1")
    while not ((address := read_or_nothing(address_file)) and _has_monitor() and _drawing(address) is not None):
        notify("WATCHDOG=1")  # waiting for a monitor or for the kiosk is no failure of the browser's
        time.sleep(CHECK_EVERY_S)
    with subprocess.Popen([*command, address]) as browser:
        starting_until = time.monotonic() + FIRST_DRAWING_S
        while read_or_nothing(address_file) == address:
            with suppress(subprocess.TimeoutExpired):
                return browser.wait(CHECK_EVERY_S)
            drawing = _drawing(address)
            starting_until = 0.0 if drawing else starting_until
            if drawing is not False or time.monotonic() < starting_until or not _has_monitor():
                notify("WATCHDOG=1")
        browser.terminate()
    return 0


def _drawing(address: str) -> bool | None:
    """None: the kiosk does not answer."""
    try:
        with closing(HTTPConnection(urlsplit(address).netloc, timeout=PATIENCE_S)) as connection:
            connection.request("GET", "/drawing")
            return connection.getresponse().status == HTTPStatus.OK
    except (OSError, HTTPException):
        return None


def _has_monitor() -> bool:
    return any(read_or_nothing(status) == "connected" for status in DISPLAYS.glob("card*-*/status"))


def main() -> int:
    parser = argparse.ArgumentParser("foyer-browser", description=__doc__)
    parser.add_argument("address_file", type=Path, help="where the kiosk writes the page's address")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the browser; the address is added to its end")
    arguments = parser.parse_args()
    return supervise(arguments.address_file, arguments.command)
