"""The one object through which the kiosk gets its bundle, its clock, its log and its servicing."""

import argparse
import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

import platformdirs

from foyer.app.selftest import self_test
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.events import Broker, Chose, Fault, Input, Pressed, describe_safely
from foyer.device.clock import Clock
from foyer.device.system import System
from foyer.servicing.bundle_slots import BundleSlots
from foyer.servicing.host import Host
from foyer.servicing.orders import find_delivery, venue_folders
from foyer.servicing.stick_service import Parts, Service
from foyer.servicing.technician import Technician
from foyer.servicing.trust import TrustState
from foyer.visit_log.writer import VisitLog

LOOK_EVERY_S = 1.0  # a new mount wakes no file watcher; a look is one listing of an empty folder
NOTICE_S = 60  # a stick that is left in must not keep its notice in front of visitors
TRIAL_S = 3600  # an update that has run this long is no longer blamed for crashes
CLOSE_PATIENCE_S = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data = platformdirs.user_state_path("foyer", appauthor=False) / "kiosk"
    for option, metavar, default, meaning in (
        ("--data", "FOLDER", data, "where the log and updates are kept (default: %(default)s)"),
        ("--key", "FILE", None, "the venue's public key; without it no stick is obeyed and no words are kept"),
        ("--sticks", "FOLDER", None, "the folder in which sticks are mounted"),
        ("--steward", "FOLDER", None, "the sockets of the helpers that set the clock and write the boot partition"),
    ):
        parser.add_argument(option, type=Path, metavar=metavar, default=default, help=meaning)


@dataclass(frozen=True)
class KioskPaths:
    bundle: Path  # never written
    data: Path
    key: Path | None = None
    sticks: Path | None = None
    steward: Path | None = None

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Self:
        return cls(Path(arguments.bundle), arguments.data, arguments.key, arguments.sticks, arguments.steward)


class Upkeep:
    """Nothing that is wrong with the data folder stops it: that becomes one of its faults."""

    def __init__(
        self,
        places: KioskPaths,
        broker: Broker,
        machine: System | None = None,
        self_test: Callable[[Path], None] = self_test,
    ) -> None:
        self._places = places
        self._broker = broker
        machine = machine or System(places.steward)
        with suppress(OSError):
            places.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._ledger = TrustState(places.data, places.key, machine)
        self._ledger.mend()
        self._slots = BundleSlots(places.data, places.bundle, machine.boot_id)
        self._slots.count_start()
        self.clock = Clock(places.data, machine)
        self.log = VisitLog(places.data, lambda: self._ledger.key, self.clock, machine)
        broker.subscribe(self.log)
        self._parts = Parts(machine, self._ledger, self.clock, self._slots, self.log, self_test, self.faults)
        self._attending: Technician | None = None
        self._notice: tuple[Technician, Path, float] | None = None  # who was told, of which stick, and until when
        self._wake = threading.Event()
        self._closing = self._bundle_failed = False
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._wake.set()
        if self._thread:
            self._thread.join(CLOSE_PATIENCE_S)  # a service that is cut short is as safe as in a power cut
        self.log.close()
        self._slots.count_close()  # a bundle's errors are met in `load`; it can only take the process down unannounced

    @property
    def keeps_words(self) -> bool:
        return self._ledger.key is not None

    @property
    def knows_as_of(self) -> date | None:
        """When the bundle in use was built, if a newer one may have been lost."""
        bundle = self._slots.in_use
        return bundle.manifest.built.date() if bundle and (self._slots.fell_back or self._ledger.data_lost) else None

    def load(self, start: Callable[[Bundle], None]) -> Bundle:
        """Calls `start` with the live bundle, then the last good one, then the flashed one, until it does not raise."""
        return self._parts.load_best(start)

    def serve(self, host: Host) -> None:
        """Starts watching for sticks."""
        self._thread = threading.Thread(target=self._watch, args=(host,), name="upkeep", daemon=True)
        self._thread.start()

    def take(self, given: Input) -> bool:
        """Whether this input was a technician's answer, and so not a visitor's."""
        if (technician := self._attending) and isinstance(given, Pressed | Chose):
            technician.hear(given)
            return True
        return False

    def bundle_failed(self) -> None:
        """The bundle in use keeps raising: the last good one returns between visitors."""
        self._bundle_failed = True
        self._wake.set()

    def faults(self) -> tuple[Fault, ...]:
        faults = _standing_faults(self._places.data, self._ledger, self.clock, self._slots)
        if not os.access(self._places.data, os.W_OK) or not self._places.data.is_dir():
            cause = f"{self._places.data} cannot be written, so nothing is logged or updated."
            return (*faults, Fault("data", cause, "Restart the kiosk. If this stays, flash a new card."))
        return (*faults, fault) if (fault := self.log.fault) else faults

    def service(self, stick: Path, host: Host) -> None:
        """Does what the stick's order says, if the venue's key signed it."""
        technician = Technician(host, self._broker)
        try:
            if self._ledger.key is None:
                raise FoyerError("this kiosk has no key yet; put the venue's public key on its card")
            delivery = find_delivery(stick, self._ledger.key)
        except (FoyerError, OSError) as error:
            cause = error if isinstance(error, FoyerError) else "it cannot be read"
            with host.attend():
                technician.tell(f"This stick was not used: {cause}. You can pull it out.")
        else:
            technician.show("A service stick is waiting for the visitor to finish.")
            with self._attend(host, technician):
                technician.show(Service(delivery, self._parts, host, technician).run())
        self._notice = (technician, stick, self._parts.machine.running_time() + NOTICE_S)

    @contextmanager
    def _attend(self, host: Host, technician: Technician) -> Iterator[None]:
        with host.attend():
            self._attending = technician
            try:
                yield
            except Exception:
                technician.show("")
                raise
            finally:
                self._attending = None

    def _watch(self, host: Host) -> None:
        running_time = self._parts.machine.running_time
        served: set[Path] = set()
        on_trial, since = self._slots.in_use, running_time()
        while not self._closing:
            try:
                present = self._mounted()
                served &= present
                if self._notice and (self._notice[1] not in present or running_time() > self._notice[2]):
                    self._notice[0].show("")
                    self._notice = None
                if self._bundle_failed:
                    self._fall_back(host)
                for stick in sorted(present - served):
                    served.add(stick)
                    self.service(stick, host)
                if on_trial is not self._slots.in_use:
                    on_trial, since = self._slots.in_use, running_time()
                elif self._slots.on_trial and running_time() - since > TRIAL_S:
                    self._slots.end_trial()
            except Exception as error:  # the next stick may be the one that mends it
                logging.getLogger(__name__).error("servicing failed: %s", describe_safely(error))
            self._wake.wait(LOOK_EVERY_S if self._places.sticks else TRIAL_S)
            self._wake.clear()

    def _mounted(self) -> set[Path]:
        sticks = set()
        with suppress(OSError):
            for path in self._places.sticks.iterdir() if self._places.sticks else ():
                with suppress(OSError):
                    if os.path.ismount(path) or venue_folders(path):
                        sticks.add(path)
        return sticks

    def _fall_back(self, host: Host) -> None:
        self._bundle_failed = False
        if self._slots.reject_in_use():
            with host.attend():
                host.unload()
                self._parts.load_best(host.load)
                self._bundle_failed = False  # any complaint meanwhile was about the one that has gone


def inspect(places: KioskPaths) -> tuple[Path, tuple[Fault, ...]]:
    """The bundle that a kiosk with these places uses, and its faults of key, clock and updates. It writes nothing."""
    machine = System(places.steward)
    slots = BundleSlots(places.data, places.bundle, machine.boot_id)
    with suppress(FoyerError):
        slots.load(lambda bundle: None)
    faults = _standing_faults(
        places.data, TrustState(places.data, places.key, machine), Clock(places.data, machine), slots
    )
    return slots.in_use.folder if slots.in_use else places.bundle, faults


def _standing_faults(data: Path, ledger: TrustState, clock: Clock, slots: BundleSlots) -> tuple[Fault, ...]:
    content = None
    if slots.in_use and (ledger.data_lost or slots.fell_back):
        cause = f"{data} was lost, with its log and updates" if ledger.data_lost else "An update failed or is damaged"
        built = slots.in_use.manifest.built
        cause += f". The answers are those of {built.day} {built:%B %Y}."
        content = Fault("content", cause, "Install the venue's newest bundle from a stick.")
    return tuple(fault for fault in (ledger.fault, clock.fault(), content) if fault)
