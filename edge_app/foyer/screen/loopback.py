"""Keeps a local server to its own pages.

Binding to loopback is not enough: any site open in the same browser can send requests there, and can read the
replies too if it points a name of its own at 127.0.0.1.
"""

import os
import socket
from collections.abc import Mapping

from foyer.core.errors import FoyerError

ADDRESS = "127.0.0.1"
MAX_PORT = 65535


def listen(port: int) -> socket.socket:
    """Port 0 takes any free one."""
    if not 0 <= port <= MAX_PORT:
        raise FoyerError(f"there is no port {port}; choose one up to {MAX_PORT}")
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        raise FoyerError(f"port {port}: {os.strerror(error.errno or 0)}; choose another with --port") from error


def is_from_own_page(headers: Mapping[str, str], port: int) -> bool:
    """Whether a request comes from a page of this server, the address bar, or a program on this computer.

    `headers` must ignore case, as those of HTTP libraries do.
    """
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (ADDRESS, "localhost")}
    host = headers.get("Host", "").lower()
    return (
        host in hosts
        and headers.get("Origin") in {None, f"http://{host}"}
        and headers.get("Sec-Fetch-Site") in {None, "none", "same-origin"}
    )
