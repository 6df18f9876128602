"""Has a kiosk commission itself when "auto" is only guessing among several cards."""

from collections.abc import Callable

from foyer.core.events import Fault
from foyer.device.commissioning import PART, Commissioning
from foyer.device.hardware import Hardware
from foyer.device.listener import Listener, VisitorCame


class SoundTrial:
    """Once for each set of cards in each run, so that the hall is not beeped at all day."""

    def __init__(
        self, hardware: Hardware, listener: Listener, between_visitors: Callable[[Callable[[], None]], None]
    ) -> None:
        self._hardware = hardware
        self._choosers = (hardware.microphone.chooser, hardware.speaker.chooser)
        self._listener = listener
        self._between_visitors = between_visitors
        self._seen: object = None
        self._tried: object = None
        self._is_waiting = False
        self._failure: Fault | None = None

    def check(self) -> list[Fault]:
        """Call it every few seconds. It starts a trial once the cards have stayed the same between two calls."""
        if not any(chooser.is_guessing for chooser in self._choosers):
            return []
        microphones, speakers = cards = [chooser.candidates() for chooser in self._choosers]
        is_due = cards == self._seen and cards != self._tried and len(microphones) * len(speakers) > 1
        self._seen = cards
        if is_due and not self._is_waiting and not any(chooser.is_missing for chooser in self._choosers):
            self._is_waiting = True
            self._between_visitors(self._try)
        return [self._failure] if self._failure and cards == self._tried else []

    def _try(self) -> None:
        tried_before, self._tried = self._tried, self._seen
        try:
            if any(chooser.is_guessing for chooser in self._choosers):  # the doctor may have come first
                finding = Commissioning(self._hardware, self._listener, None).run()
                self._failure = Fault(PART, finding.detail, finding.remedy) if finding.status == "failed" else None
        except VisitorCame:
            self._tried = tried_before
        finally:
            self._is_waiting = False
