"""Reads what a system update says of itself. Only a kiosk has the certificate to check that against."""

import os
import re
from pathlib import Path

from foyer.core.bundle import checksum
from foyer.core.errors import FoyerError
from foyer.servicing.orders import SystemRelease

SQUASHFS = b"hsqs"
LENGTH_BYTES = 8
SIGNATURE_START = b"\x30\x82"  # in DER
TAIL_BYTES = 2**18
_MANIFEST = re.compile(rb"\[update\]\ncompatible=foyer-\w+\nversion=([\w.+~]{1,60})\n")


def describe_system(path: Path) -> SystemRelease:
    """A RAUC bundle is a squashfs, a signature, and that one's length. Foyer's has its manifest near the end."""
    with path.open("rb") as file:
        size, is_squashfs = os.fstat(file.fileno()).st_size, file.read(len(SQUASHFS)) == SQUASHFS
        file.seek(max(0, size - TAIL_BYTES))
        tail = file.read()
    signature_at = len(tail) - LENGTH_BYTES - int.from_bytes(tail[-LENGTH_BYTES:])
    is_signed = signature_at > 0 and tail.startswith(SIGNATURE_START, signature_at)
    if not (is_squashfs and is_signed and (manifest := _MANIFEST.search(tail))):
        raise FoyerError(
            f"{path}: it is not a signed system update, or is cut short; give the .raucb of a Foyer release"
        )
    return SystemRelease(checksum(path), manifest[1].decode(), size)
