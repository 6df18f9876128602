"""`foyer stick`: prepares a service stick, or reads one that has come back."""

import argparse
import sys
from pathlib import Path

from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.device.settings import check_settings
from foyer.servicing.orders import EVERY_KIOSK, venue_folders
from foyer_tools.building.sources import staleness
from foyer_tools.servicing.keyring import Keyring, name_in, same_name, venue_name
from foyer_tools.servicing.rounds import Errand, Round
from foyer_tools.servicing.secret import VenueKey
from foyer_tools.servicing.settings_file import read_settings_file
from foyer_tools.servicing.store import expire_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    prepare = actions.add_parser("prepare", help="write a signed order; every stick also collects the logs")
    read = actions.add_parser("read", help="take in the logs and health reports on a stick")
    for sub, action in ((prepare, _prepare), (read, _read)):
        sub.add_argument("stick", type=Path, metavar="STICK", help="the stick's folder or drive")
        sub.set_defaults(action=action)
    trust = "read this kiosk's log although it is not signed as before; may be repeated"
    read.add_argument("--trust", action="append", default=[], metavar="ID", help=trust)
    add = prepare.add_argument
    add("--bundle", type=Path, help="install this bundle")
    add("--system", type=Path, metavar="FILE", help="try this system: the .raucb file of a release")
    add("--venue", help="the venue's folder or name; needed with no --bundle when this laptop has several keys")
    add("--clock", action="store_true", help="let the technician set or confirm the time at each kiosk")
    add("--settings", type=Path, metavar="FILE", help="device settings to change on every kiosk")
    add("--settings-for", nargs=2, action="append", default=[], metavar=("KIOSK", "FILE"), help="the same, on one")
    add("--name-kiosks", action="store_true", help="ask at each kiosk which row of the `kiosks` table it is")
    add("--only", action="append", default=[], metavar="KIOSK", help="change only this kiosk; may be repeated")
    add("--rollback", action="store_true", help="let the content and the clock go back")
    add("--anyway", action="store_true", help="write a bundle although a known kiosk is too old to read it")


def run(arguments: argparse.Namespace) -> int:
    keyring = Keyring()
    status: int = arguments.action(keyring, arguments)
    expire_words(keyring)
    return status


def _prepare(keyring: Keyring, arguments: argparse.Namespace) -> int:
    bundle = Bundle(arguments.bundle) if arguments.bundle else None
    key = _choose_key(keyring, bundle, arguments.venue)
    if bundle and (stale := staleness(bundle)):
        _warn(stale)
    errand = Errand(
        bundle=bundle,
        settings=_read_settings(arguments),
        name_kiosks=arguments.name_kiosks,
        set_clock=arguments.clock,
        rollback=arguments.rollback,
        only=tuple(arguments.only),
        anyway=arguments.anyway,
        system=arguments.system,
    )
    Round(keyring, key, arguments.stick, _print, _warn).prepare(errand)
    return 0


def _choose_key(keyring: Keyring, bundle: Bundle | None, venue: str | None) -> VenueKey:
    name = venue_name(venue) if venue else None
    if bundle and name and not same_name(name, name_in(bundle)):
        raise FoyerError(f"{bundle.folder}: it is the bundle of {name_in(bundle)!r}, not of {name!r}")
    return keyring.find(name_in(bundle) if bundle else name)


def _read_settings(arguments: argparse.Namespace) -> dict[str, str]:
    files = {kiosk: Path(file) for kiosk, file in arguments.settings_for}
    if arguments.settings:
        files[EVERY_KIOSK] = arguments.settings
    settings = {}
    for kiosk, file in files.items():
        settings[kiosk] = read_settings_file(file)
        if kiosk == EVERY_KIOSK and check_settings(settings[kiosk]).get("name") and len(arguments.only) != 1:
            raise FoyerError(f"{file}: it would give every kiosk the same name; use --settings-for or --name-kiosks")
    return settings


def _read(keyring: Keyring, arguments: argparse.Namespace) -> int:
    folders = venue_folders(arguments.stick)
    keys = [key for folder in folders if (key := keyring.by_id(folder.name))]
    if not keys:
        cause = "this laptop lacks its key; see `foyer key restore`" if folders else "it is not a service stick"
        raise FoyerError(f"{arguments.stick}: {cause}")
    whole = [Round(keyring, key, arguments.stick, _print, _warn).read(tuple(arguments.trust)) for key in keys]
    return 0 if all(whole) else 1


def _warn(text: str) -> None:
    print(f"foyer: warning: {_printable(text)}", file=sys.stderr)


def _print(text: str) -> None:
    print(_printable(text))


def _printable(text: str) -> str:
    """Text from a stick must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
