"""Decides whether a new system stays: it must pass the self-test, then run as well as the old one did."""

import logging

from foyer.core.errors import FoyerError
from foyer.core.events import describe_safely
from foyer.servicing.host import Host, SelfTest, faults_in
from foyer.servicing.state import KioskState
from foyer.servicing.system_slots import Fitness
from foyer.servicing.technician import Technician

SPELL_S = 300
DRAWING_WITHIN_S = 120  # a browser may be in the middle of restarting
NOT_THE_SYSTEMS_DOING = {"clock", "disk", "power", "system", "temperature"}


def fitness(state: KioskState, host: Host) -> Fitness:
    health, bundle = host.health(), state.bundle_slots.in_use
    parts = {fault.part for fault in (*state.faults(), *faults_in(health))}
    undrawn_s = health.get("screen_undrawn_s")
    draws = isinstance(undrawn_s, int | float) and undrawn_s < DRAWING_WITHIN_S
    return Fitness(bundle.version if bundle else None, tuple(sorted(parts)), draws)


class SystemTrial:
    """A kiosk that crashes or hangs never gets to a verdict; `foyer-trial.service` then restarts the machine."""

    def __init__(self, state: KioskState, host: Host, technician: Technician, self_test: SelfTest) -> None:
        self._state = state
        self._host = host
        self._technician = technician
        self._self_test = self_test
        self._ends_at: float | None = None
        self._failed = False

    def step(self, answers_fail: bool) -> None:
        """Call it for as long as the system is on trial."""
        slots, running_time = self._state.system_slots, self._state.system.running_time
        if self._failed:
            return
        try:
            if answers_fail:
                raise FoyerError("visitors' questions kept failing")
            if self._ends_at is None:
                self._answer_own_questions()
                self._ends_at = running_time() + SPELL_S
            elif running_time() >= self._ends_at:
                self._compare_health()
                slots.keep()
        except Exception as error:
            self._failed = True
            cause = str(error) if isinstance(error, FoyerError) else f"it failed ({describe_safely(error)})"
            logging.getLogger(__name__).error("going back to the old system: %s", cause)
            slots.go_back(cause)

    def _answer_own_questions(self) -> None:
        self._compare_content()
        bundle = self._state.bundle_slots.in_use
        assert bundle is not None  # no system is installed on a kiosk that has none
        with self._host.attend():
            self._technician.show("Testing the new system. This can take a few minutes.")
            self._host.unload()
            self._self_test(bundle.folder)
            self._state.reload(self._host.load)
        self._technician.show("")

    def _compare_content(self) -> Fitness:
        if not (before := self._state.system_slots.before):
            raise FoyerError("it could not read the kiosk's records")
        if not (bundle := self._state.bundle_slots.in_use) or bundle.version != before.bundle:
            raise FoyerError("it could not load the kiosk's content")
        return before

    def _compare_health(self) -> None:
        before, now = self._compare_content(), fitness(self._state, self._host)
        if new := sorted({*now.faults} - {*before.faults} - NOT_THE_SYSTEMS_DOING):
            raise FoyerError(f"it had faults that the old one did not have ({', '.join(new)})")
        if before.draws and not now.draws:
            raise FoyerError("its screen showed nothing")
