"""Decides when the chat loop may use its voice. What it shows is in pages/chat.js."""

import time
from collections.abc import Callable
from datetime import datetime
from itertools import cycle
from zoneinfo import ZoneInfo

from foyer.core.venue import Settings
from foyer.language.statements import Statement
from foyer.language.wording import Wording

GREETING_GAP_S = 10 * 60  # staff at a desk nearby hear every one


class Greeter:
    def __init__(self, settings: Settings, wording: Wording, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._settings = settings
        self._monotonic = monotonic
        self._greetings = cycle(wording.say(Statement(f"greeting.{n}", agent=settings.agent_name)) for n in (1, 2, 3))
        self._silent_until = monotonic()

    def greeting(self, now: datetime | None) -> str | None:
        """What to say to someone who has walked up, if anything. `now` is None when the clock cannot be trusted."""
        if not self._settings.speak_when_idle or self._monotonic() < self._silent_until or self._may_be_quiet(now):
            return None
        self._silent_until = self._monotonic() + GREETING_GAP_S
        return next(self._greetings)

    def _may_be_quiet(self, now: datetime | None) -> bool:
        if self._settings.quiet_hours is None:
            return False
        if now is None:
            return True
        zone = self._settings.timezone
        local = (now.astimezone(ZoneInfo(zone)) if zone else now).time()
        starts, ends = self._settings.quiet_hours
        return starts <= local < ends if starts < ends else local >= starts or local < ends
