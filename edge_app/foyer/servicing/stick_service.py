"""One stick's call at one kiosk, from its signed order to "pull the stick out"."""

import errno
import json
import logging
import sqlite3
from collections.abc import Callable
from datetime import UTC
from zoneinfo import ZoneInfo

from foyer.core.bundle import FORMAT_VERSION, Bundle
from foyer.core.errors import FoyerError
from foyer.servicing.clock_setting import ask_time, describe
from foyer.servicing.collection import Collection
from foyer.servicing.host import Host, SelfTest
from foyer.servicing.orders import EVERY_KIOSK, FILES, Content, Delivery, SystemRelease
from foyer.servicing.state import KioskState
from foyer.servicing.stick_files import DamagedStick, StickFiles
from foyer.servicing.system_trial import fitness
from foyer.servicing.technician import Technician
from foyer.servicing.unpacking import Packed
from foyer.visit_log.records import DAY_S

CLOCK_PERMIT_S = 90 * DAY_S  # a stick that someone finds cannot send the kiosk years ahead
DRIFT_S = 900  # a new stick may put a fast clock back by this much
LAPTOP_ERROR_S = DAY_S  # a laptop's zone may be wrong

_TROUBLES = {
    errno.ENOSPC: "there is no room left",
    errno.EROFS: "it is read-only",
    errno.EACCES: "it is read-only",
    errno.ENOENT: "the stick was pulled out, or is damaged",
    errno.EIO: "the stick was pulled out, or it or the card is failing",
}


class Service:
    """Carries out an order whose signature has been checked. Visitors are held off meanwhile."""

    def __init__(
        self, delivery: Delivery, state: KioskState, host: Host, technician: Technician, self_test: SelfTest
    ) -> None:
        self._delivery = delivery
        self._order = delivery.order
        self._state = state
        self._trust = state.trust
        self._host = host
        self._technician = technician
        self._self_test = self_test
        self._results: list[str] = []
        self._installed: SystemRelease | None = None
        self.lost_stick = False  # it went before the work was done
        self.collection = Collection(delivery, state, host)

    def run(self) -> str:
        """Returns what to leave on the screen."""
        order = self._order
        self._technician.tell("Service stick found. Please leave it in.")
        if self._trust.replace_key(self._delivery.replacements):
            self._report("The venue's new key is in use.")
        if order.serial > self._trust.newest_serial:
            self._state.clock.witness(order.issued - LAPTOP_ERROR_S)
        if order.only and not any(map(self._is_called, order.only)):
            self._report("The changes on this stick are for other kiosks.")
        else:
            self._make_changes()
        self._attempt("The log was not copied to the stick, and stays on the kiosk", self._collect)
        self._state.clock.record()
        if self.lost_stick:
            self._report("Plug the stick in again to finish.")
        else:
            self._technician.tell("Finished. You can pull the stick out.")
        if release := self._installed:
            self._attempt("The new system was not tried", lambda: self._try_system(release))
        return "\n".join(self._results if self.lost_stick else [*self._results, "You can pull the stick out."])

    def _make_changes(self) -> None:
        order = self._order
        if content := order.content:
            error = self._attempt("The update was not installed", lambda: self._install(content))
            if isinstance(error, DamagedStick) or self.lost_stick:
                return
        if order.settings or order.name_kiosks:
            self._attempt("The settings were not changed", self._change_settings)
        if order.set_clock:
            self._attempt("The clock was not set", self._set_clock)
        if release := order.system:  # last, as the steps before may ask questions, and this one is long
            self._attempt("The system was not installed", lambda: self._install_system(release))

    def _attempt(self, failure: str, step: Callable[[], str]) -> Exception | None:
        try:
            result = step()
        except (FoyerError, OSError, sqlite3.Error) as error:
            cause = _TROUBLES.get(error.errno or 0, error.strerror) if isinstance(error, OSError) else error
            if isinstance(error, OSError | DamagedStick) and not self._delivery.is_there():
                self.lost_stick, cause = True, "the stick was pulled out, or has failed"
            self._report(f"{failure}: {cause}.")
            return error
        self._report(result)
        return None

    def _report(self, result: str) -> None:
        logging.getLogger(__name__).info("%s", result)
        self._results.append(result)
        self._technician.tell(result)

    def _install(self, content: Content) -> str:
        bundle_slots, order = self._state.bundle_slots, self._order
        if order.serial < self._trust.serial("content"):
            raise FoyerError("this kiosk has already had a newer stick")
        if bundle_slots.in_use and bundle_slots.in_use.version == content.version and not bundle_slots.fell_back:
            self._note_content()
            return "The content is already up to date."
        self._refuse_going_back(content)
        if content.bundle_format > FORMAT_VERSION:
            raise FoyerError("this kiosk's Foyer is too old for it; upgrade the kiosk")
        files = self._files(content.encrypted)
        self._technician.tell("Copying the update.")
        packed = Packed(files, content)
        slot = bundle_slots.claim_spare()
        packed.unpack(slot, self._progress("Copying the update"))
        self._technician.tell("Testing the update. This can take a few minutes.")
        self._host.unload()
        try:
            self._self_test(slot)
            bundle = Bundle(slot)
            self._host.load(bundle)
            # First, so that no power cut leaves new content open to an older stick. This one can always try again.
            self._trust.note_serial("content", order.serial)
            bundle_slots.promote(bundle)
        except Exception as error:
            self._host.unload()
            self._state.reload(self._host.load)
            if isinstance(error, FoyerError | OSError):
                raise
            raise FoyerError(f"it does not start ({type(error).__name__})") from error
        self._state.note_loaded(bundle)
        self._note_content()
        return "The update is installed."

    def _files(self, encrypted: bool) -> StickFiles:
        if encrypted and not self._trust.stick_secret:
            raise FoyerError(
                "the key on this kiosk's card is from an older Foyer; write it again with foyer key public"
            )
        return StickFiles(self._delivery.folder / FILES, self._trust.stick_secret if encrypted else None)

    def _progress(self, doing: str) -> Callable[[int], None]:
        return lambda percent: self._technician.show(f"{doing}: {percent // 5 * 5}%")

    def _install_system(self, release: SystemRelease) -> str:
        slots = self._state.system_slots
        if slots.version == release.version:
            return "The system is already up to date."
        slots.check_able()
        if self._order.serial <= self._trust.serial("system"):
            raise FoyerError("this kiosk has already tried this stick's, or a newer stick's")
        if not self._state.bundle_slots.in_use:
            raise FoyerError("the kiosk has no content to test it with; install the venue's bundle first")
        files = self._files(encrypted=True)
        self._technician.tell("Copying the system.")
        slots.stage(files, release, self._progress("Copying the system"))
        self._technician.tell("Installing the system. This can take a few minutes.")
        try:
            slots.install()
        except FoyerError:
            self._trust.note_serial("system", self._order.serial)  # or a stick left in would be copied at every start
            raise
        self._installed = release
        return "The system is installed, and is still to be tried."

    def _try_system(self, release: SystemRelease) -> str:
        self._technician.tell("The kiosk will now restart to try it.")
        self._trust.note_serial("system", self._order.serial)
        self._state.system_slots.try_once(release.version, fitness(self._state, self._host))
        return "Restarting."

    def _note_content(self) -> None:
        self._trust.note_serial("content", self._order.serial)
        self._trust.note_restored()

    def _refuse_going_back(self, content: Content) -> None:
        order, in_use, last = self._order, self._state.bundle_slots.in_use, self._trust.serial("content")
        built = in_use.manifest.built.timestamp() if in_use else 0
        # A freshly flashed card has had no order, so its bundle's date is all that shows a rollback to be stale.
        if content.built < built and not (order.rollback and (last > 0 or order.issued > built)):
            raise FoyerError("it is older than what the kiosk has; to go back, prepare the stick again with rollback")

    def _change_settings(self) -> str:
        order = self._order
        if order.serial <= self._trust.serial("settings"):
            return "The kiosk already has these settings, or newer ones."
        if order.name_kiosks:
            self._report(self._choose_name())
        texts = [text for name, text in sorted(order.settings.items()) if name == EVERY_KIOSK or self._is_called(name)]
        for text in texts:
            self._host.apply_settings(text)
        if not texts and not self._host.name:
            return "No settings were changed."  # it may yet be named, and then find its own on this stick
        self._trust.note_serial("settings", order.serial)
        return "The settings are changed." if texts else "The stick has no other settings for this kiosk."

    def _choose_name(self) -> str:
        bundle = self._state.bundle_slots.in_use
        names = [kiosk.name for kiosk in bundle.venue.kiosks] if bundle else []
        for name in sorted(names, key=lambda name: name != self._host.name):
            if self._technician.confirms(f"Is this the kiosk called {name}?"):
                self._host.apply_settings(f"name = {json.dumps(name, ensure_ascii=False)}")
                return f"This kiosk is now called {name}."
        raise FoyerError("no name was chosen" if names else "the venue has no table of kiosks to choose a name from")

    def _set_clock(self) -> str:
        system, clock, order, bundle = (
            self._state.system,
            self._state.clock,
            self._order,
            self._state.bundle_slots.in_use,
        )
        if system.keeps_own_time:
            return "This computer keeps its own clock."
        if not self._technician.is_present:
            raise FoyerError("the stick was already in when the kiosk started; pull it out and plug it in again")
        is_new = order.serial > self._trust.serial("clock")
        clock()  # brings `latest` up to now
        earliest = max(order.issued - DRIFT_S, clock.latest - DRIFT_S * is_new)
        if is_new and order.rollback:
            earliest = order.issued - DRIFT_S
        if earliest > order.issued + CLOCK_PERMIT_S:
            raise FoyerError("the stick is too old for the time on record; prepare it again, with rollback if need be")
        zone = ZoneInfo(name) if bundle and (name := bundle.venue.settings.timezone) else UTC
        seconds = ask_time(self._technician, system, zone, earliest, order.issued + CLOCK_PERMIT_S)
        if seconds is None:
            raise FoyerError("no time was confirmed")
        clock.set(seconds)
        self._trust.note_serial("clock", order.serial)
        if system.battery_time() is None:
            self._report("There is no battery clock, so after a power cut, hours and events will be limited.")
        return f"The clock is set to {describe(seconds, zone)}."

    def _collect(self) -> str:
        self._technician.show("Copying the log to the stick.")
        if self.collection.copy(self._results):
            return "The log and the health report are on the stick."
        return "The health report is on the stick, but the log cannot be read."

    def _is_called(self, name: str) -> bool:
        return name.casefold() in {self._trust.kiosk_id, (self._host.name or self._trust.kiosk_id).casefold()}
