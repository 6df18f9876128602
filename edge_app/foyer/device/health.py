"""Gathers the kiosk's faults, and decides whether it has earned the watchdog's trust."""

import logging
from collections.abc import Callable, Iterable

from foyer.core import events
from foyer.core.events import Fault
from foyer.turns.inbox import Inbox

CHECK_EVERY_S = 2.0
TURNS_STUCK_S = 45.0  # longer than a Pi takes to load Piper and make a sentence
FAILURES_BEFORE_FALLING_BACK = 3  # turns in a row
FAILURES_BEFORE_RESTART = 6

log = logging.getLogger(__name__)


class Health:
    def __init__(self, broker: events.Broker, inbox: Inbox, bundle_failed: Callable[[], None]) -> None:
        self.faults: tuple[Fault, ...] = ()
        self.turns = self.failed_turns = 0
        self._broker = broker
        self._inbox = inbox
        self._bundle_failed = bundle_failed
        self._failures_in_a_row = 0
        self._last_error = ""
        broker.subscribe(self._follow)

    @property
    def turns_progress(self) -> bool:
        """A process that lives, but takes no turn or fails every one, is not healthy."""
        moving = self._inbox.clock.now() < self._inbox.read_at + TURNS_STUCK_S
        return moving and self._failures_in_a_row < FAILURES_BEFORE_RESTART

    def check(self, found: Iterable[Fault]) -> None:
        """Publishes what was `found`, with the turns' own fault, if that is news."""
        faults = tuple(found)
        if self._failures_in_a_row >= FAILURES_BEFORE_FALLING_BACK:
            remedy = "Switch the kiosk off and on; if this returns, install the venue's bundle again"
            faults += (Fault("answering", f"questions keep failing ({self._last_error})", remedy),)
        if faults == self.faults:
            return
        for fault in faults:
            if fault not in self.faults:
                log.warning("fault: %s: %s", fault.part, fault.in_full)
        for part in sorted({fault.part for fault in self.faults} - {fault.part for fault in faults}):
            log.info("mended: %s", part)
        self.faults = faults
        self._broker.publish(events.FaultsChanged(faults))

    def _follow(self, event: events.Event) -> None:
        if isinstance(event, events.TurnFinished):
            self.turns += 1
            # A turn whose voice raises is still finished, for the log's sake; only one that sounded was a success.
            if "voice" in event.timings_ms:
                self._failures_in_a_row = 0
        elif isinstance(event, events.TurnFailed):
            self.failed_turns += 1
            self._failures_in_a_row += 1
            self._last_error = event.error
            if self._failures_in_a_row == FAILURES_BEFORE_FALLING_BACK:
                self._bundle_failed()
