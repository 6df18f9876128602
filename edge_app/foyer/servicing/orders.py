"""What a stick holds for one venue, and how a kiosk finds what its own key signed.

foyer/VENUE/order.json         an `Envelope`
foyer/VENUE/files/NAME         the bundle's files and the system, encrypted; named by content, so no path comes from it
foyer/VENUE/logs/NAME.sealed   a log export from each kiosk that it was plugged into
"""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from foyer.core.errors import FoyerError
from foyer.core.files import decode_record, read_record, read_small
from foyer.core.keys import PublicKey, Signed
from foyer.visit_log.records import Count, Seconds

ROOT = "foyer"
ORDER = "order.json"
FILES = "files"
LOGS = "logs"
LOG_EXPORT_ENDING = ".sealed"
MAX_VENUES = 100
MAX_REPLACEMENTS = 200
EVERY_KIOSK = ""

Checksum = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]


@dataclass(frozen=True)
class Content:
    """A bundle, vouched for by the checksum of its manifest."""

    manifest: Checksum
    version: str
    built: Seconds
    bundle_format: int
    size: Count  # of all its files, in bytes
    encrypted: bool = False  # with the stick secret; 0.1.0 encrypted nothing


@dataclass(frozen=True)
class SystemRelease:
    """A system update. The order only allows it: the kiosk's root helper wants the release key's signature too."""

    checksum: Checksum
    version: str
    size: Count


@dataclass(frozen=True)
class Order:
    """Every order also collects the log and a health report."""

    serial: Count  # rises with each order that the key signs
    issued: Seconds  # by the laptop's clock
    content: Content | None = None
    settings: dict[str, str] = field(default_factory=dict)  # TOML, by kiosk name or for EVERY_KIOSK
    name_kiosks: bool = False
    set_clock: bool = False
    rollback: bool = False  # content and clock may go back
    only: tuple[str, ...] = ()  # the names or ids of the kiosks that may change; empty: all
    system: SystemRelease | None = None
    format: int = 1


@dataclass(frozen=True)
class Envelope:
    order: Signed
    replacements: Annotated[tuple[Signed, ...], Meta(max_length=MAX_REPLACEMENTS)] = ()  # oldest first
    format: int = 1


@dataclass(frozen=True)
class Delivery:
    folder: Path
    order: Order
    replacements: tuple[Signed, ...]

    def is_there(self) -> bool:
        """A stick that was pulled out may stay mounted, and the drivers then differ in the errors that they give."""
        try:
            read_small(self.folder / ORDER)
        except (OSError, FoyerError):
            return False
        return True


def venue_folders(stick: Path) -> list[Path]:
    root = stick / ROOT
    if root.is_symlink() or not root.is_dir():
        return []
    folders = (path for path in root.iterdir() if path.is_dir() and not path.is_symlink())
    return sorted(islice(folders, MAX_VENUES))


def find_delivery(stick: Path, key: PublicKey) -> Delivery:
    """The newest order that this key, or a key that replaces it, has signed."""
    folders = venue_folders(stick)
    problem = "it was prepared for another venue, with another key, or has been altered"
    deliveries = []
    for folder in folders:
        try:
            envelope = read_record(folder / ORDER, Envelope)
            signer, replacements = key.follow(envelope.replacements)
            if signer.has_signed("order", envelope.order):
                deliveries.append(Delivery(folder, decode_record(envelope.order.content, Order, ORDER), replacements))
        except (OSError, FoyerError):
            problem = "its order is damaged, unfinished, or made for a newer Foyer"
    if not deliveries:
        raise FoyerError(problem if folders else "it has not been prepared with foyer stick")
    return max(deliveries, key=lambda delivery: (len(delivery.replacements), delivery.order.serial))
