"""Keeps the volume from passers-by."""

import time
from collections.abc import Callable
from hmac import compare_digest

TRIES = 5
LOCKOUT_S = 60
OPEN_S = 120


class StaffLock:
    def __init__(self, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._monotonic = monotonic
        self._failures = 0
        self._barred_until = self._open_until = monotonic()

    @property
    def is_open(self) -> bool:
        return self._monotonic() < self._open_until

    def unlock(self, given: str, code: str) -> bool:
        """With no code set, finding the dialog is enough. Giving no code only asks whether one is needed."""
        now = self._monotonic()
        self._open_until = now
        if now < self._barred_until:
            return False
        if compare_digest(given.encode(), code.encode()):
            self._failures, self._open_until = 0, now + OPEN_S
        elif given:
            self._failures += 1
            if self._failures % TRIES == 0:
                self._barred_until = now + LOCKOUT_S
        return self.is_open
