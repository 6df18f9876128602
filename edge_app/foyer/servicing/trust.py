"""Who the kiosk is, whose key it obeys, and which orders it has had.

A second copy, the trust backup, lies beside the key file. So a destroyed data folder is noticed, and revives neither a
replaced key nor an old stick.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.events import Fault
from foyer.core.files import StateFile, read_record
from foyer.core.keys import CardKey, KeyBytes, PublicKey, Signed
from foyer.device.system import System

Duty = Literal["content", "settings", "clock", "system"]


@dataclass(frozen=True)
class _Entries:
    kiosk_id: str
    replacements: tuple[Signed, ...]
    serials_of: str  # the fingerprint of the key that signed them
    serials: dict[str, int]  # by duty, which may be one that only a newer system knows
    data_lost: bool = False
    revision: int = 0
    # Added with no new format, since 0.1.0 would overwrite a newer one and so revive replaced keys.
    signing_seed: KeyBytes | None = field(default=None, repr=False)
    format: int = 1


class TrustState:
    def __init__(self, data: Path, key_file: Path | None, system: System) -> None:
        self._own = StateFile(data / "ledger.json", _Entries)
        self._backup = StateFile(key_file.with_name(f"{key_file.name}.kept"), _Entries) if key_file else None
        self.files = tuple(filter(None, (self._own, self._backup)))
        self._system = system
        self.fault: Fault | None = None
        own, kept = self._own.found, self._backup.found if self._backup else None
        self._copies_agree = own is not None and own.signing_seed is not None and (own == kept or not self._backup)
        if kept and not own and not self._own.barred:
            kept = replace(kept, data_lost=True)
        copies = [copy for copy in (own, kept) if copy]
        entries = max(copies or [_Entries(secrets.token_hex(4), (), "", {})], key=lambda copy: copy.revision)
        self.signing_seed = next((copy.signing_seed for copy in copies if copy.signing_seed), secrets.token_bytes(32))
        self._entries = replace(entries, signing_seed=self.signing_seed)
        self.key: PublicKey | None = None
        self.stick_secret: bytes | None = None
        # What cannot be read may say that the key on the card has been replaced.
        self.in_doubt = any(file.is_newer or (file.barred and not copies) for file in self.files)
        if key_file and self.in_doubt:
            cause = "The kiosk cannot tell which key is the venue's, so no stick is obeyed."
            self.fault = Fault("key", cause, "Mend the `data` fault.")
        elif key_file:
            try:
                card_key = read_record(key_file.resolve(), CardKey)
                self.key = card_key.public.follow(self._entries.replacements)[0]
                self.stick_secret = card_key.stick_secret
            except (OSError, FoyerError):
                cause = f"{key_file} is missing or is not a venue's public key, so no stick is obeyed."
                self.fault = Fault("key", cause, "Write it with `foyer key public`, and restart the kiosk.")

    @property
    def kiosk_id(self) -> str:
        return self._entries.kiosk_id

    @property
    def data_lost(self) -> bool:
        return self._entries.data_lost

    @property
    def newest_serial(self) -> int:
        return max(self._serials().values(), default=0)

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
        # A data folder that cannot be written may only be unmounted, so the backup is not told that it was lost.
        if not self._copies_agree and not self.in_doubt and self._write_own():
            self._write_backup()

    def _serials(self) -> dict[str, int]:
        # A new key voids all old sticks, so counting starts again: the way out if a laptop signed with a wild clock.
        return self._entries.serials if self.key and self.key.fingerprint == self._entries.serials_of else {}

    def _save(self, entries: _Entries) -> None:
        self._entries = replace(entries, revision=entries.revision + 1)
        self._write_own()
        self._write_backup()

    def _write_own(self) -> bool:
        with suppress(OSError):  # the data folder's fault is reported on its own
            self._own.write(self._entries)
            return True
        return False

    def _write_backup(self) -> None:
        if self._backup and self.key and not self._backup.barred:
            try:
                self._system.write_trust_backup(self._backup.path, msgspec.json.encode(self._entries))
                self.fault = None
            except (OSError, FoyerError):
                cause = f"{self._backup.path} cannot be written, so a new key would not outlast the data folder."
                self.fault = Fault("key", cause, "Make sure that its partition is writable and has room.")
