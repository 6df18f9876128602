"""Where a laptop keeps its venues' keys: in the user's own data folder, never in a venue's."""

import os
from dataclasses import replace
from pathlib import Path

import platformdirs

from foyer.core.bundle import MANIFEST, Bundle
from foyer.core.errors import FoyerError
from foyer.core.files import NewerFormat, read_record, write_record
from foyer.core.held_files import patiently
from foyer_tools.servicing.secret import VenueKey

KEY = "key.json"


def venue_name(venue: str) -> str:
    """`venue` is a venue's folder, a bundle, or the name itself."""
    folder = Path(venue)
    if not folder.is_dir():
        return venue
    if (folder / MANIFEST).is_file():
        return name_in(Bundle(folder))
    from foyer_tools.venue_reader import read_venue

    return require_name(read_venue(folder).settings.name, folder)


def name_in(bundle: Bundle) -> str:
    return require_name(bundle.venue.settings.name, bundle.folder)


def require_name(name: str, folder: Path) -> str:
    if not name.strip():
        raise FoyerError(f"{folder}: keys go by the venue's name, and it has none; set `name` in venue.toml")
    return name


def same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


class Keyring:
    def __init__(self) -> None:
        home = os.environ.get("FOYER_HOME") or platformdirs.user_data_dir("foyer", appauthor=False)
        self._home = Path(home, "venues")

    def folder(self, key: VenueKey) -> Path:
        return self._home / key.id

    def folders(self) -> list[Path]:
        """Of forgotten keys too."""
        return sorted(self._home.glob("*/"))

    def all(self) -> list[VenueKey]:
        try:
            return [read_record(path, VenueKey) for path in sorted(self._home.glob(f"*/{KEY}"))]
        except NewerFormat:
            raise
        except FoyerError as error:
            raise FoyerError(f"{error}; move that file away, and use `foyer key restore`") from error

    def by_id(self, key_id: str) -> VenueKey | None:
        return next((key for key in self.all() if key.id == key_id), None)

    def find(self, name: str | None) -> VenueKey:
        """With no name, the only key there is."""
        keys = self.all()
        matches = [key for key in keys if name is None or same_name(key.venue, name)]
        if len(matches) == 1:
            return matches[0]
        known = ", ".join(repr(key.venue) for key in keys)
        if matches:
            raise FoyerError(f"this laptop has keys for {known}; say which with --venue")
        raise FoyerError(
            f"this laptop has no key{f' for {name!r}' if name else ''}{f', only for {known}' if known else ''}; "
            "use `foyer key make` for a new venue, `foyer key restore` for one that has a key, "
            "or `foyer key rename` if its name has changed"
        )

    def save(self, key: VenueKey) -> None:
        if not key.venue.strip():
            raise FoyerError("the venue's name is empty")
        if any(same_name(other.venue, key.venue) and other.id != key.id for other in self.all()):
            raise FoyerError(
                f"{key.venue!r} already has a key on this laptop; `foyer key replace` changes it, "
                "and `foyer key forget` removes it"
            )
        if (held := self.by_id(key.id)) and key.seeds[: len(held.seeds)] != held.seeds:
            raise FoyerError(f"{held.venue!r}: its key has just been replaced; try again")
        self.folder(key).mkdir(mode=0o700, parents=True, exist_ok=True)
        write_record(self.folder(key) / KEY, key)

    def merge(self, key: VenueKey) -> VenueKey:
        """Takes in a key from a backup. An old backup never brings back a key that has been replaced."""
        if held := self.by_id(key.id):
            older, key = sorted((key, held), key=lambda one: (len(one.seeds), one.last_serial))
            if key.seeds[: len(older.seeds)] != older.seeds:
                raise FoyerError(
                    f"{held.venue!r}: its key was replaced both here and on the other laptop; keep the one that "
                    "`foyer stick read` shows the kiosks to obey, and remove the other with `foyer key forget`"
                )
        self.save(key)
        return key

    def next_serial(self, key: VenueKey, at_least: int) -> int:
        serial = max(at_least, key.last_serial + 1)
        self.save(replace(key, last_serial=serial))
        return serial

    def remove(self, key: VenueKey) -> None:
        for path in self.folder(key).glob(f"{KEY}*"):  # and any draft of it that a crash left
            patiently(path.unlink)
