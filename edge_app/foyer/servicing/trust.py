"""Who the kiosk is, whose key it obeys, and which orders it has had.

A second copy, the trust backup, lies beside the key file. So a destroyed data folder is noticed, and revives neither a
replaced key nor an old stick.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.events import Fault
from foyer.core.files import read_record, recall, write_record
from foyer.core.keys import PublicKey, Signed
from foyer.device.system import System

Duty = Literal["content", "settings", "clock"]


@dataclass(frozen=True)
class _Entries:
    kiosk_id: str
    replacements: tuple[Signed, ...]
    serials_of: str  # the fingerprint of the key that signed them
    serials: dict[Duty, int]
    data_lost: bool = False
    revision: int = 0
    format: int = 1


class TrustState:
    def __init__(self, data: Path, key_file: Path | None, system: System) -> None:
        self._path = data / "ledger.json"
        self._backup = key_file and key_file.with_name(f"{key_file.name}.kept")
        self._system = system
        self.fault: Fault | None = None
        own = recall(self._path, _Entries)
        kept = recall(self._backup, _Entries) if self._backup else None
        self._copies_agree = own is not None and (own == kept or not self._backup)
        if kept and not own:
            kept = replace(kept, data_lost=True)
        copies = [copy for copy in (own, kept) if copy] or [_Entries(secrets.token_hex(4), (), "", {})]
        self._entries = max(copies, key=lambda copy: copy.revision)
        self.key: PublicKey | None = None
        if key_file:
            try:
                self.key = read_record(key_file.resolve(), PublicKey).follow(self._entries.replacements)[0]
            except (OSError, FoyerError):
                cause = f"{key_file} is missing or is not a venue's public key, so no stick is obeyed."
                self.fault = Fault("key", cause, "Write it with `foyer key public`, and restart the kiosk.")

    @property
    def kiosk_id(self) -> str:
        return self._entries.kiosk_id

    @property
    def data_lost(self) -> bool:
        return self._entries.data_lost

    def serial(self, duty: Duty) -> int:
        """Of the newest order carried out for this duty."""
        return self._serials().get(duty, 0)

    def note_serial(self, duty: Duty, serial: int) -> None:
        if self.key and serial > self.serial(duty):
            self._save(
                replace(self._entries, serials_of=self.key.fingerprint, serials=self._serials() | {duty: serial})
            )

    def note_restored(self) -> None:
        if self.data_lost:
            self._save(replace(self._entries, data_lost=False))

    def replace_key(self, replacements: tuple[Signed, ...]) -> bool:
        """Follows those that lead on from the present key. False if none does."""
        key, followed = self.key.follow(replacements) if self.key else (None, ())
        if followed:
            self.key = key
            self._save(replace(self._entries, replacements=self._entries.replacements + followed))
        return bool(followed)

    def mend(self) -> None:
        """Writes both copies if either is missing or behind."""
        if not self._copies_agree:
            self._save(self._entries)

    def _serials(self) -> dict[Duty, int]:
        # A new key voids all old sticks, so counting starts again: the way out if a laptop signed with a wild clock.
        return self._entries.serials if self.key and self.key.fingerprint == self._entries.serials_of else {}

    def _save(self, entries: _Entries) -> None:
        self._entries = replace(entries, revision=entries.revision + 1)
        with suppress(OSError):  # the data folder's fault is reported on its own
            write_record(self._path, self._entries)
        self._copies_agree = True
        if self._backup and self.key:
            try:
                self._system.write_trust_backup(self._backup, msgspec.json.encode(self._entries))
                self.fault = None
            except (OSError, FoyerError):
                self._copies_agree = False
                cause = f"{self._backup} cannot be written, so a new key would not outlast the data folder."
                self.fault = Fault("key", cause, "Make sure that its partition is writable and has room.")
