"""Waits, records and plays for the kiosk's tests of itself. It reads the inbox, so no turn may be running."""

import numpy as np

from foyer.core import events
from foyer.core.samples import RATE_HZ, Samples
from foyer.core.speech import Speech
from foyer.turns.echo import LONGEST_DELAY_S
from foyer.turns.inbox import Cue, Inbox
from foyer.turns.output import SpeechOutput


class VisitorCame(Exception):
    """What they did is back in the inbox."""


def rising_tone(length_s: float) -> Samples:
    seconds = np.arange(round(length_s * RATE_HZ)) / RATE_HZ
    share = seconds / length_s
    return (0.25 * np.sin(np.pi * share) ** 0.5 * np.sin(2 * np.pi * (200 + 2400 * share) * seconds)).astype(np.float32)


class Listener:
    def __init__(self, inbox: Inbox, output: SpeechOutput, *, gives_way: bool = False) -> None:
        self.now = inbox.clock.now
        self.output = output
        self._inbox = inbox
        self._gives_way = gives_way

    def play(self, sound: Samples) -> float:
        """Returns when it will begin to sound."""
        return self.output.speak(Speech("", (sound * 32767).astype(np.int16), RATE_HZ, ()), continues=False)

    def play_and_record(self, sound: Samples) -> Samples:
        starts_at = self.play(sound)
        return self.record(starts_at, self.output.voice_ends_at + LONGEST_DELAY_S)

    def record(self, starts_at: float, until: float) -> Samples:
        self.wait(until)
        sound, first_at = self._inbox.recent_sound()
        return sound[max(round((starts_at - first_at) * RATE_HZ), 0) :]

    def wait(self, until: float, *signs: type) -> bool:
        """Whether one of the signs came in time."""
        while self.now() < until or self._inbox.has_more():
            if not isinstance(message := self._inbox.next(until), Cue):
                continue
            if isinstance(message.input, signs):
                return True
            if self._gives_way and not isinstance(message.input, events.Moved):
                self._inbox.post(message)
                raise VisitorCame
        return False
