"""The bell or lamp at the desk, by which the kiosk calls staff."""

import math
import threading
from collections.abc import Callable
from typing import Any

from foyer.core.events import BellState, Fault

PART = "call bell"
RING_S = 15.0
CALL_STANDS_S = 45.0  # staff are on their way, so another call adds only noise


class CallBell:
    """Any thread may use it, and none is kept waiting."""

    def __init__(self, monotonic: Callable[[], float]) -> None:
        self.output: Any = None
        self.fault: Fault | None = None
        self._now = monotonic
        self._called_at = -math.inf
        self._ending: threading.Timer | None = None
        self._lock = threading.Lock()

    @property
    def state(self) -> BellState:
        if self.output is None or self.fault:
            return "absent"
        return "called" if self._now() < self._called_at + CALL_STANDS_S else "ready"

    def use(self, output: Any) -> None:
        """Takes over a gpiozero output, or None, and closes the last."""
        with self._lock:
            if self._ending:
                self._ending.cancel()
            if self.output:
                self.output.close()
            self.output, self.fault, self._called_at = output, None, -math.inf

    def ring(self, *, afresh: bool = False) -> bool:
        """Whether staff have been called: now or, unless `afresh`, a moment ago."""
        with self._lock:
            if self.state == "called" and not afresh:
                return True
            if self.output is None or not self._switch(True):
                return False
            self._called_at = self._now()
            if self._ending:
                self._ending.cancel()
            self._ending = threading.Timer(RING_S, self._end)
            self._ending.daemon = True
            self._ending.start()
            return True

    def _end(self) -> None:
        with self._lock:
            if self.output and threading.current_thread() is self._ending:  # a fresh ring may have just taken over
                self._switch(False)

    def _switch(self, on: bool) -> bool:
        try:
            self.output.value = on
            cause = None if self.output.is_active == on else f"its pin does not go {'high' if on else 'low'}"
        except Exception as error:  # each back end raises its own kinds
            cause = f"its pin cannot be switched ({error})"
        remedy = "Look for a short in its wires, then switch the kiosk off and on"
        self.fault = Fault(PART, cause, remedy) if cause else None
        return cause is None
