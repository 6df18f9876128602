"""The laptop's two ends of a service round: preparing the stick, and reading it when it has come back."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.servicing.orders import EVERY_KIOSK, Order
from foyer.visit_log.records import DAY_S, Report
from foyer_tools.servicing.collecting import Receipt, by_kiosk, collect
from foyer_tools.servicing.health import in_words
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.laptop_clock import ZONE_ERROR_S, describe
from foyer_tools.servicing.packing import describe_bundle, folder_on, format_needed, write_stick
from foyer_tools.servicing.secret import VenueKey
from foyer_tools.servicing.store import open_store
from foyer_tools.servicing.system_file import describe_system
from foyer_tools.tables.problems import counted

MAX_SERIAL_LEAD_MS = (
    100 * 365 * DAY_S * 1000
)  # anyone can pose as a new kiosk, and must not be able to use the serials up


@dataclass(frozen=True)
class Errand:
    """What a stick should do, beyond collecting the logs."""

    bundle: Bundle | None = None
    settings: dict[str, str] = field(default_factory=dict)
    name_kiosks: bool = False
    set_clock: bool = False
    rollback: bool = False
    only: tuple[str, ...] = ()
    anyway: bool = False  # although a known kiosk is too old to read the bundle
    system: Path | None = None  # a release's system update


@dataclass(frozen=True)
class Round:
    """One venue's stick. What is told and warned of may quote the stick, which anyone may have had."""

    keyring: Keyring
    key: VenueKey
    stick: Path
    tell: Callable[[str], None]
    warn: Callable[[str], None]

    def prepare(self, errand: Errand) -> None:
        system = describe_system(errand.system) if errand.system else None
        receipts, kiosks = self._collect()  # the last round's, if nobody has read them
        self._tell_receipts(one for one in by_kiosk(receipts) if one.new_turns or one.problem or one.new_kiosk)
        self._warn_of_unknown_names(errand, kiosks)
        self._warn_of_old_kiosks(errand, kiosks)
        now = time.time()
        order = Order(
            serial=self.keyring.next_serial(self.key, _serial_above(kiosks, self.key, now)),
            issued=now,
            content=describe_bundle(errand.bundle) if errand.bundle else None,
            settings=errand.settings,
            name_kiosks=errand.name_kiosks,
            set_clock=errand.set_clock,
            rollback=errand.rollback,
            only=errand.only,
            system=system,
        )
        write_stick(self.stick, self.key, order, errand.bundle, errand.system)
        for receipt in receipts:
            if not receipt.locked_turns and (not receipt.problem or receipt.path.suffix == ".part"):
                with suppress(OSError):
                    receipt.path.unlink()
        self.tell(f"The stick is ready for {self.key.venue}. At each kiosk it will {', '.join(_duties(order))}.")
        self.tell("Eject it before you pull it out.")

    def read(self, trusted: tuple[str, ...] = ()) -> bool:
        """Whether every log export on it was whole."""
        receipts, kiosks = self._collect(trusted)
        visited = {receipt.report.kiosk_id for receipt in receipts if receipt.report}
        missed = [kiosk.title for kiosk in kiosks if kiosk.kiosk_id not in visited]
        self.tell(f"{self.key.venue}: {'' if receipts else 'no kiosk has written to this stick.'}".strip())
        self._tell_receipts(by_kiosk(receipts))
        if receipts and missed:
            self.tell(f"Not on this stick: {', '.join(missed)}")
        return not any(receipt.problem for receipt in receipts)

    def _collect(self, trusted: tuple[str, ...] = ()) -> tuple[list[Receipt], list[Report]]:
        with open_store(self.keyring, self.key) as store:
            receipts = collect(folder_on(self.stick, self.key), self.key, store, trusted)
            if doubt := store.clock.doubt():
                self.warn(doubt)
            return receipts, store.kiosks()

    def _warn_of_unknown_names(self, errand: Errand, kiosks: list[Report]) -> None:
        known = [name for kiosk in kiosks for name in (kiosk.kiosk_id, kiosk.name) if name]
        known += [kiosk.name for kiosk in errand.bundle.venue.kiosks] if errand.bundle else []
        for name in (*errand.only, *errand.settings):
            if known and name != EVERY_KIOSK and name.casefold() not in map(str.casefold, known):
                self.warn(f"no kiosk called {name!r} is known here, only {', '.join(sorted(set(known)))}")

    def _warn_of_old_kiosks(self, errand: Errand, kiosks: list[Report]) -> None:
        only, too_old = set(map(str.casefold, errand.only)), False
        for kiosk in kiosks:
            if only and not only & {kiosk.kiosk_id, (kiosk.name or "").casefold()}:
                continue
            if errand.system and not kiosk.system:
                self.warn(f"kiosk {kiosk.title} takes no system from a stick; flash its card with the new image")
            if errand.bundle and kiosk.bundle_format < format_needed(errand.bundle):
                warning = f"kiosk {kiosk.title} has Foyer {kiosk.foyer_version}, which is too old to read this bundle"
                if errand.system and kiosk.system:
                    warning += "; plug the stick in again once it has its new system"
                else:
                    too_old = True
                self.warn(warning)
        if too_old and not errand.anyway:
            raise FoyerError("nothing was written; upgrade those kiosks, or add --anyway to update the others")

    def _tell_standing(self, report: Report, whole: Report | None, new_kiosk: bool) -> None:
        """Whose log this is, how much of it, and whether the clocks agree."""
        if new_kiosk:
            self.tell("    It is new to this laptop. That is right for a first reading, or a card flashed again.")
        if not whole:
            self.tell("    The stick has only part of its log.")
        elif not whole.signer:
            self.tell("    Its log is unsigned, as from Foyer 0.1.0, and ends when the stick was plugged in.")
        else:
            until = describe(whole.collected) if whole.clock_trusted else "when the stick came out, or filled up"
            self.tell(f"    The stick has its log up to {until}. Later visits are only on the kiosk.")
        if report.collected > time.time() + ZONE_ERROR_S:
            self.warn(
                f"kiosk {report.title} dates its log {describe(report.collected)}, which this laptop says has not "
                "come; one of the two clocks is wrong"
            )
        if report.clock_leap_s:
            self.warn(
                f"the clock of kiosk {report.title} has leapt {round(report.clock_leap_s / DAY_S):,} days ahead. If "
                "that is wrong, set it with --clock --rollback within a week, or it will delete visitors' words early"
            )

    def _tell_receipts(self, receipts: Iterable[Receipt]) -> None:
        for receipt in receipts:
            if report := receipt.report:
                self.tell(
                    f"  Kiosk {report.title}: {counted(receipt.new_turns, 'new turn')}; "
                    f"bundle {report.bundle or 'none'}; Foyer {report.foyer_version}; key {report.key}"
                )
                self._tell_standing(report, receipt.whole, receipt.new_kiosk)
                if report.system:
                    self.tell(f"    It runs system {report.system}. {report.system_result}".rstrip())
                for result in report.results:
                    self.tell(f"    {result}")
                if readings := in_words(report.health):
                    self.tell(f"    {'; '.join(f'{caption}: {words}' for caption, words in readings.items())}")
                for fault in report.faults:
                    self.tell(f"    Fault ({fault.part}): {fault.in_full}")
            if receipt.locked_turns:
                self.warn(f"the words of {receipt.locked_turns:,} turns are sealed to a key that this laptop lacks")
            if receipt.problem:
                self.warn(receipt.problem)


def _serial_above(kiosks: list[Report], key: VenueKey, now: float) -> int:
    """Serials are milliseconds, so that two laptops agree on which stick is newer, unless a kiosk has seen later."""
    serial = int(now * 1000)
    seen = (kiosk.newest_serial + 1 for kiosk in kiosks if kiosk.key == key.public.fingerprint)
    return max([serial, *(later for later in seen if later < serial + MAX_SERIAL_LEAD_MS)])


def _duties(order: Order) -> list[str]:
    duties = {
        f"install bundle {order.content and order.content.version}": order.content,
        "ask the kiosk's name": order.name_kiosks,
        "change settings": order.settings,
        "ask the time": order.set_clock,
        f"try system {order.system and order.system.version}": order.system,
        "collect the log and a health report": True,
    }
    return [duty for duty, wanted in duties.items() if wanted]
