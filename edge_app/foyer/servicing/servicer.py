"""The thread that services a running kiosk: it obeys sticks, and keeps or gives up the updates that they bring."""

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.events import Broker, Chose, Input, Pressed, describe_safely
from foyer.servicing.collection import Collection
from foyer.servicing.host import Host, SelfTest
from foyer.servicing.orders import Delivery, find_delivery, venue_folders
from foyer.servicing.state import KioskState
from foyer.servicing.stick_service import Service
from foyer.servicing.system_trial import SystemTrial
from foyer.servicing.technician import Technician

LOOK_EVERY_S = 1.0  # a new mount wakes no file watcher; a look is one listing of an empty folder
NOTICE_S = 60  # a stick that is left in must not keep its notice in front of visitors
TRIAL_S = 3600  # an update that has run this long is no longer blamed for crashes
CLOSE_PATIENCE_S = 5
BOOTING_S = 60  # a stick that appears this soon after the power came on may have been there all along
FIRST_RELOAD_S, LONGEST_RELOAD_S = 5.0, 600.0  # between tries, while no bundle starts


class Servicer:
    def __init__(self, state: KioskState, host: Host, broker: Broker, self_test: SelfTest) -> None:
        self._state = state
        self._host = host
        self._broker = broker
        self._self_test = self_test
        self._attending: Technician | None = None
        self._notice: tuple[Technician, Path, float] | None = None  # who was told, of which stick, and until when
        self._collections: dict[Path, Collection] = {}  # of the sticks that are still in
        self._lost: dict[Path, Delivery] = {}  # the sticks that went before their work was done
        self._reload: tuple[float, float] | None = None  # when, and after how long a wait
        self._wake = threading.Event()
        self._closing = self._bundle_failed = False
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Starts watching for sticks."""
        self._thread = threading.Thread(target=self._watch, name="servicing", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        if self._thread:
            self._thread.join(CLOSE_PATIENCE_S)  # a service that is cut short is as safe as in a power cut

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

    def service(self, stick: Path, left_in: bool = False) -> None:
        """Does what the stick's order says, if the venue's key signed it."""
        technician = Technician(self._host, self._broker, is_present=not left_in)
        self._lost.pop(stick, None)
        try:
            if self._state.trust.in_doubt:
                raise FoyerError("this kiosk cannot read its record of keys; run the doctor")
            if self._state.trust.key is None:
                raise FoyerError("this kiosk has no key yet; put the venue's public key on its card")
            delivery = find_delivery(stick, self._state.trust.key)
        except (FoyerError, OSError) as error:
            cause = error if isinstance(error, FoyerError) else "it cannot be read"
            with self._host.attend():
                technician.tell(f"This stick was not used: {cause}. You can pull it out.")
        else:
            technician.show("A service stick is waiting for the visitor to finish.")
            with self._attend(technician):
                service = Service(delivery, self._state, self._host, technician, self._self_test)
                results = service.run()
            technician.show(results)  # only now, or a question that follows it at once would be held off
            self._collections[stick] = service.collection
            if service.lost_stick:
                self._lost[stick] = delivery
        self._notice = (technician, stick, self._state.system.running_time() + NOTICE_S)

    @contextmanager
    def _attend(self, technician: Technician) -> Iterator[None]:
        with self._host.attend():
            self._attending = technician
            try:
                yield
            except Exception:
                technician.show("")
                raise
            finally:
                self._attending = None

    def _watch(self) -> None:
        running_time = self._state.system.running_time
        served: set[Path] = set()
        left_in = self._mounted()
        left_in |= self._see_trial_through()
        on_trial, since = self._state.bundle_slots.in_use, running_time()
        while not self._closing:
            try:
                present = self._mounted()
                served &= present
                # One that was pushed back while the kiosk still spoke was never seen to be absent.
                served -= {stick for stick, delivery in self._lost.items() if delivery.is_there()}
                left_in &= present
                if self._notice and (
                    self._notice[1] not in {*present, *self._lost} or running_time() > self._notice[2]
                ):
                    self._notice[0].show("")
                    self._notice = None
                if self._bundle_failed:
                    self._fall_back()
                for stick in sorted(present - served):
                    served.add(stick)
                    self.service(stick, stick in left_in or running_time() < BOOTING_S)
                self._top_up(present)
                self._recover()
                if on_trial is not self._state.bundle_slots.in_use:
                    on_trial, since = self._state.bundle_slots.in_use, running_time()
                elif self._state.bundle_slots.on_trial and running_time() - since > TRIAL_S:
                    self._state.bundle_slots.end_trial()
            except Exception as error:  # the next stick may be the one that mends it
                logging.getLogger(__name__).error("servicing failed: %s", describe_safely(error))
            self._wake.wait(LOOK_EVERY_S if self._state.paths.sticks or self._state.no_bundle else TRIAL_S)
            self._wake.clear()

    def _see_trial_through(self) -> set[Path]:
        """Returns once the system is one to stay, with the sticks that waited.

        Until then nothing is installed or given up, so that going back finds all as it was.
        """
        technician, waiting = Technician(self._host, self._broker, is_present=False), set()
        trial = SystemTrial(self._state, self._host, technician, self._self_test)
        while self._state.system_slots.on_trial and not self._closing:
            with suppress(FoyerError):  # if the helper will not restart the machine, the trial's own unit does
                trial.step(self._bundle_failed)
            waiting = self._mounted()
            technician.show("The new system is on trial. This stick will be read in a few minutes." if waiting else "")
            self._wake.wait(LOOK_EVERY_S)
            self._wake.clear()
        technician.show("")
        return waiting

    def _mounted(self) -> set[Path]:
        sticks = set()
        with suppress(OSError):
            for path in self._state.paths.sticks.iterdir() if self._state.paths.sticks else ():
                with suppress(OSError):
                    if os.path.ismount(path) or venue_folders(path):
                        sticks.add(path)
        return sticks

    def _top_up(self, present: set[Path]) -> None:
        self._collections = {stick: one for stick, one in self._collections.items() if stick in present}
        for collection in self._collections.values():
            with suppress(OSError, FoyerError, sqlite3.Error):  # the laptop says up to when the stick's copy goes
                collection.top_up()

    def _recover(self) -> None:
        """What kept every bundle from starting may pass, as a shortage of memory does."""
        now = self._state.system.running_time()
        if not self._state.no_bundle:
            self._reload = None
        elif not self._reload:
            self._reload = (now + FIRST_RELOAD_S, FIRST_RELOAD_S)
        elif now >= self._reload[0]:
            wait_s = min(2 * self._reload[1], LONGEST_RELOAD_S)
            self._reload = (now + wait_s, wait_s)
            with self._host.attend():
                self._state.reload(self._host.load)

    def _fall_back(self) -> None:
        self._bundle_failed = False
        if self._state.bundle_slots.reject_in_use():
            with self._host.attend():
                self._host.unload()
                self._state.reload(self._host.load)
                self._bundle_failed = False  # any complaint meanwhile was about the one that has gone
