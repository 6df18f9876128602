"""Shows one of Foyer's pages in the laptop's own browser."""

import os
import sys
import threading
import time
import webbrowser
from contextlib import suppress


def has_display() -> bool:
    if sys.platform in {"win32", "darwin"}:
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_page(url: str) -> None:
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some browsers block


def wait_for_ctrl_c() -> None:
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)  # on Windows, Ctrl+C ends a sleep but not a wait on a lock
