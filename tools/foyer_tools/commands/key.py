"""`foyer key`: a venue's key, from making it to losing it."""

import argparse
import getpass
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.files import StateFile, write_record
from foyer.core.keys import CardKey
from foyer_tools.servicing.backup import read_backup, write_backup
from foyer_tools.servicing.keyring import Keyring, venue_name
from foyer_tools.servicing.laptop_clock import describe
from foyer_tools.servicing.secret import VenueKey
from foyer_tools.servicing.store import expire_words, forget

Action = Callable[[Keyring, argparse.Namespace], None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(name: str, action: Action, summary: str, *, of_venue: bool = True) -> argparse.ArgumentParser:
        sub = actions.add_parser(name, help=summary, description=summary)
        sub.set_defaults(action=action)
        if of_venue:
            sub.add_argument("venue", metavar="VENUE", help="the venue's folder, its bundle, or its name")
        return sub

    add("make", _make, "make a key for a new venue")
    add("list", _list, "list the keys on this laptop", of_venue=False)
    add("public", _public, "write the public key, for a kiosk's card").add_argument("file", type=Path, metavar="FILE")
    add("backup", _backup, "write a locked copy, to keep or to hand over").add_argument(
        "file", type=Path, metavar="FILE"
    )
    restore = add("restore", _restore, "take in a backup; it asks for the code", of_venue=False)
    restore.add_argument("file", type=Path, metavar="FILE")
    add("replace", _replace, "replace a key that someone else may have")
    add("rename", _rename, "follow a change of the venue's name").add_argument("name", metavar="NEW_NAME")
    add("forget", _forget, "remove a key from this laptop, and lock the venue's collected logs").add_argument(
        "--yes", action="store_true", help="there is a backup, or the key is no longer needed"
    )
    add("confirm-date", _confirm_date, "say that this laptop's date is right, so expired words go now", of_venue=False)


def run(arguments: argparse.Namespace) -> int:
    keyring = Keyring()
    arguments.action(keyring, arguments)
    if doubt := expire_words(keyring):
        print(f"foyer: warning: {doubt}", file=sys.stderr)
    return 0


def _named(keyring: Keyring, arguments: argparse.Namespace) -> VenueKey:
    return keyring.find(venue_name(arguments.venue))


def _make(keyring: Keyring, arguments: argparse.Namespace) -> None:
    key = VenueKey.make(venue_name(arguments.venue))
    keyring.save(key)
    print(f"Made key {key.public.fingerprint} for {key.venue}, in {keyring.folder(key)}.")
    print("Back it up now with `foyer key backup`. Kiosks need its public half: `foyer key public`.")


def _list(keyring: Keyring, arguments: argparse.Namespace) -> None:
    lines = [f"{key.public.fingerprint}  {key.venue}  ({keyring.folder(key)})" for key in keyring.all()]
    print("\n".join(lines) or "This laptop has no keys. `foyer key make VENUE` makes one.")


def _public(keyring: Keyring, arguments: argparse.Namespace) -> None:
    key = _named(keyring, arguments)
    if arguments.file.exists() and not StateFile(arguments.file, CardKey).found:
        raise FoyerError(f"{arguments.file}: it exists, and is not a public key; remove it, or choose another name")
    arguments.file.parent.mkdir(parents=True, exist_ok=True)
    write_record(arguments.file, key.for_card, mode=0o644)
    print(f"Wrote public key {key.public.fingerprint} to {arguments.file}.")
    print("The file also opens the bundles on service sticks, so keep it off them: it belongs on a kiosk's card.")


def _backup(keyring: Keyring, arguments: argparse.Namespace) -> None:
    code = write_backup(_named(keyring, arguments), arguments.file)
    print(f"Wrote {arguments.file}. Write down its code, which is shown only now, and keep the two apart:\n\n  {code}")


def _restore(keyring: Keyring, arguments: argparse.Namespace) -> None:
    arguments.file.stat()  # before anyone types a code for a file that is not there
    code = getpass.getpass("The backup's code: ") if sys.stdin.isatty() else sys.stdin.readline()
    key = keyring.merge(read_backup(arguments.file, code))
    print(f"This laptop has key {key.public.fingerprint} for {key.venue}.")


def _replace(keyring: Keyring, arguments: argparse.Namespace) -> None:
    key = _named(keyring, arguments).replaced()
    keyring.save(key)
    print(f"{key.venue} now has key {key.public.fingerprint}. Old backups do not hold it, so make a new one.")
    print("Each kiosk obeys the old key until it meets a stick from `foyer stick prepare`: take one round soon.")


def _rename(keyring: Keyring, arguments: argparse.Namespace) -> None:
    key = replace(_named(keyring, arguments), venue=venue_name(arguments.name))
    keyring.save(key)
    print(f"Key {key.public.fingerprint} is now for {key.venue}.")


def _forget(keyring: Keyring, arguments: argparse.Namespace) -> None:
    key = _named(keyring, arguments)
    if not arguments.yes:
        raise FoyerError(f"without this key no stick can service {key.venue}; back it up, then repeat this with --yes")
    forget(keyring, key)
    print(f"Removed the key of {key.venue}. Its collected logs are locked, and return with `foyer key restore`.")
    print(f"To be rid of them too, delete {keyring.folder(key)}.")


def _confirm_date(keyring: Keyring, arguments: argparse.Namespace) -> None:
    expire_words(keyring, date_confirmed=True)
    print(f"It is {describe(time.time())}. Visitors' words over 90 days old are deleted.")
