"""`foyer stick`: prepares a service stick, or reads one that has come back."""

import argparse
import sys
import time
from contextlib import suppress
from pathlib import Path

from foyer.bundle import Bundle
from foyer.device.settings import MAX_BYTES, check_settings
from foyer.errors import FoyerError
from foyer.upkeep.orders import EVERY_KIOSK, Order, venue_folders
from foyer.upkeep.records import DAY_S, Report
from foyer.upkeep.storage import read_small
from foyer_tools.servicing.collecting import Receipt, collect
from foyer_tools.servicing.keyring import Keyring, name_in, same_name, venue_name
from foyer_tools.servicing.packing import describe_bundle, folder_on, write_stick
from foyer_tools.servicing.secret import VenueKey
from foyer_tools.servicing.store import expire_words, open_store

MAX_SERIAL_LEAD_MS = 100 * 365 * DAY_S * 1000  # a report is unsigned, so it must not be able to use the serials up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    prepare = actions.add_parser("prepare", help="write a signed order; every stick also collects the logs")
    read = actions.add_parser("read", help="take in the logs and health reports on a stick")
    for sub, action in ((prepare, _prepare), (read, _read)):
        sub.add_argument("stick", type=Path, metavar="STICK", help="the stick's folder or drive")
        sub.set_defaults(action=action)
    add = prepare.add_argument
    add("--bundle", type=Path, help="install this bundle")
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
    settings = _read_settings(arguments)
    with open_store(keyring, key) as store:
        receipts = collect(folder_on(arguments.stick, key), key, store)  # the last round's, if nobody has read them
        kiosks = store.kiosks()
    _print_receipts([receipt for receipt in receipts if receipt.new_turns or receipt.problem])
    _warn_of_unknown_names([*arguments.only, *settings], kiosks, bundle)
    if bundle:
        _warn_of_old_kiosks(bundle, kiosks, arguments)
    now = time.time()
    order = Order(
        serial=keyring.next_serial(key, _serial_above(kiosks, key, now)),
        issued=now,
        content=describe_bundle(bundle) if bundle else None,
        settings=settings,
        name_kiosks=arguments.name_kiosks,
        set_clock=arguments.clock,
        rollback=arguments.rollback,
        only=tuple(arguments.only),
    )
    write_stick(arguments.stick, key, order, bundle)
    for receipt in receipts:
        if not receipt.locked_turns and (not receipt.problem or receipt.path.suffix == ".part"):
            with suppress(OSError):
                receipt.path.unlink()
    print(f"The stick is ready for {key.venue}. At each kiosk it will {', '.join(_duties(order))}.")
    print("Eject it before you pull it out.")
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
        content = read_small(file.resolve(), MAX_BYTES)
        try:
            settings[kiosk] = content.decode("utf-8-sig")
            values = check_settings(settings[kiosk])
        except (FoyerError, UnicodeDecodeError) as error:
            raise FoyerError(f"{file}: {error if isinstance(error, FoyerError) else 'save it as UTF-8'}") from error
        if kiosk == EVERY_KIOSK and values.get("name") and len(arguments.only) != 1:
            raise FoyerError(f"{file}: it would give every kiosk the same name; use --settings-for or --name-kiosks")
    return settings


def _serial_above(kiosks: list[Report], key: VenueKey, now: float) -> int:
    """Serials are milliseconds, so that two laptops agree on which stick is newer, unless a kiosk has seen later."""
    serial = int(now * 1000)
    seen = (kiosk.newest_serial + 1 for kiosk in kiosks if kiosk.key == key.public.fingerprint)
    return max([serial, *(later for later in seen if later < serial + MAX_SERIAL_LEAD_MS)])


def _warn_of_unknown_names(names: list[str], kiosks: list[Report], bundle: Bundle | None) -> None:
    known = [name for kiosk in kiosks for name in (kiosk.kiosk_id, kiosk.name) if name]
    known += [kiosk.name for kiosk in bundle.venue.kiosks] if bundle else []
    for name in names:
        if known and name != EVERY_KIOSK and name.casefold() not in map(str.casefold, known):
            _warn(f"no kiosk called {name!r} is known here, only {', '.join(sorted(set(known)))}")


def _warn_of_old_kiosks(bundle: Bundle, kiosks: list[Report], arguments: argparse.Namespace) -> None:
    only = set(map(str.casefold, arguments.only))
    too_old = [
        kiosk
        for kiosk in kiosks
        if kiosk.bundle_format < bundle.manifest.format
        and (not only or only & {kiosk.kiosk_id, (kiosk.name or "").casefold()})
    ]
    for kiosk in too_old:
        _warn(f"kiosk {kiosk.title} has Foyer {kiosk.foyer_version}, which is too old to read this bundle")
    if too_old and not arguments.anyway:
        raise FoyerError("nothing was written; upgrade those kiosks, or add --anyway to update the others")


def _duties(order: Order) -> list[str]:
    duties = {
        f"install bundle {order.content and order.content.version}": order.content,
        "ask the kiosk's name": order.name_kiosks,
        "change settings": order.settings,
        "ask the time": order.set_clock,
        "collect the log and a health report": True,
    }
    return [duty for duty, wanted in duties.items() if wanted]


def _read(keyring: Keyring, arguments: argparse.Namespace) -> int:
    folders = venue_folders(arguments.stick)
    keys = [key for folder in folders if (key := keyring.by_id(folder.name))]
    if not keys:
        cause = "this laptop lacks its key; see `foyer key restore`" if folders else "it is not a service stick"
        raise FoyerError(f"{arguments.stick}: {cause}")
    status = 0
    for key in keys:
        with open_store(keyring, key) as store:
            receipts = collect(folder_on(arguments.stick, key), key, store)
            visited = {receipt.report.kiosk_id for receipt in receipts if receipt.report}
            missed = [kiosk.title for kiosk in store.kiosks() if kiosk.kiosk_id not in visited]
        _print(f"{key.venue}: {'' if receipts else 'no kiosk has written to this stick.'}".strip())
        _print_receipts(receipts)
        if receipts and missed:
            _print(f"Not on this stick: {', '.join(missed)}")
        status |= any(receipt.problem for receipt in receipts)
    return status


def _print_receipts(receipts: list[Receipt]) -> None:
    for receipt in receipts:
        if report := receipt.report:
            _print(
                f"  Kiosk {report.title}: {receipt.new_turns:,} new turn{'s' * (receipt.new_turns != 1)}; "
                f"bundle {report.bundle or 'none'}; Foyer {report.foyer_version}; key {report.key}"
            )
            for result in report.results:
                _print(f"    {result}")
            readings = (f"{name} {value}" for name, value in report.health.items() if isinstance(value, int | float))
            _print(f"    Health: {', '.join(readings)}")
            for fault in report.faults:
                _print(f"    Fault ({fault.part}): {fault.cause} {fault.remedy}")
        if receipt.locked_turns:
            _warn(f"the words of {receipt.locked_turns:,} turns are sealed to a key that this laptop lacks")
        if receipt.problem:
            _warn(receipt.problem)


def _warn(text: str) -> None:
    print(f"foyer: warning: {_printable(text)}", file=sys.stderr)


def _print(text: str) -> None:
    print(_printable(text))


def _printable(text: str) -> str:
    """Text from a stick must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
