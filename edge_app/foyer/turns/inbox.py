"""The one queue that the state machine waits on, and the last few seconds of the microphone."""

import time
from collections import deque
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Protocol

import numpy as np

from foyer.core.events import Input
from foyer.core.samples import RATE_HZ, Samples

REMEMBERED_S = 6.0  # covers the pre-roll, and the stretch of an answer that is matched against its echo
LOST_S = 1.0  # after such a gap, what came before does not lead up to what comes next
LONGEST_WAIT_S = 5.0  # with no microphone, waking this often is what shows the watchdog a living thread


@dataclass(frozen=True)
class Sound:
    samples: Samples
    at: float  # when it was delivered


@dataclass(frozen=True)
class Cue:
    """Something that a visitor did."""

    input: Input
    at: float


Message = Sound | Cue | None  # None only wakes the reader


class Closed(BaseException):
    """The kiosk is shutting down. It passes through the handlers that keep a failed turn from ending the kiosk."""


class Clock(Protocol):
    def now(self) -> float:
        """Monotonic seconds, so that setting the date disturbs no timeout."""

    def take(self, queue: SimpleQueue[Message], timeout_s: float) -> Message:
        """The next message, or None once the time has passed."""


class RealClock:
    def now(self) -> float:
        return time.monotonic()

    def take(self, queue: SimpleQueue[Message], timeout_s: float) -> Message:
        try:
            return queue.get(timeout=timeout_s)
        except Empty:
            return None


class Inbox:
    """Any thread may post; one reads."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.read_at = clock.now()
        self._queue: SimpleQueue[Message] = SimpleQueue()
        self._recent: deque[Sound] = deque()
        self.closed = False

    def post(self, cue: Cue | None) -> None:
        self._queue.put(cue)

    def hear(self, samples: Samples) -> None:
        self._queue.put(Sound(samples, self.clock.now()))

    def close(self) -> None:
        self.closed = True
        self.post(None)

    def has_more(self) -> bool:
        return not self._queue.empty()

    def next(self, until: float) -> Message:
        """The next message, or None at `until` or sooner."""
        message = self.clock.take(self._queue, min(max(until - self.clock.now(), 0.0), LONGEST_WAIT_S))
        if self.closed:
            raise Closed
        self.read_at = self.clock.now()
        if isinstance(message, Sound):
            if self._recent and message.at - len(message.samples) / RATE_HZ > self._recent[-1].at + LOST_S:
                self._recent.clear()
            self._recent.append(message)
            while self._recent[0].at < message.at - REMEMBERED_S:
                self._recent.popleft()
        return message

    def recent_sound(self) -> tuple[Samples, float]:
        """The last seconds of sound that were read, and the time of their first sample."""
        if not self._recent:
            return np.zeros(0, np.float32), self.clock.now()
        ends_s = np.cumsum([len(sound.samples) for sound in self._recent]) / RATE_HZ
        # Deliveries can be late but never early, so the promptest tells the time. Only the last few are asked,
        # because sound may have been lost before them.
        starts_at = (np.array([sound.at for sound in self._recent]) - ends_s)[-16:].min()
        return np.concatenate([sound.samples for sound in self._recent]), float(starts_at)
