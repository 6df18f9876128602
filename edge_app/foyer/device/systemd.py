"""Tells systemd how a service is doing."""

import os
import socket
from contextlib import suppress


def notify(message: str) -> None:
    """Sends a line of sd_notify(3), such as "READY=1". Outside systemd it does nothing."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)
