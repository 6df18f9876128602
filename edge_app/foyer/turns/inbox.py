"""The one queue that the state machine waits on, and the last few seconds of the microphone."""

import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Protocol, TypeVar

import numpy as np

from foyer.core.events import Input
from foyer.core.samples import RATE_HZ, Samples

REMEMBERED_S = 6.0  # covers the pre-roll, and the stretch of an answer that is matched against its echo
LOST_S = 1.0  # after such a gap, what came before does not lead up to what comes next
TIMED_BY_S = 1.5  # outlasts a backlog of late deliveries; no longer, since sound may have been lost before it
LONGEST_WAIT_S = 5.0  # with no microphone, waking this often is what shows the watchdog a living thread

T = TypeVar("T")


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

    def begin(self, work: Callable[[], T]) -> Future[T]:
        """Does `work` while time goes by."""


class RealClock:
    def now(self) -> float:
        return time.monotonic()

    def take(self, queue: SimpleQueue[Message], timeout_s: float) -> Message:
        try:
            return queue.get(timeout=timeout_s)
        except Empty:
            return None

    def begin(self, work: Callable[[], T]) -> Future[T]:
        worker = ThreadPoolExecutor(1, "next piece")  # its own, so that abandoned work holds up nothing
        future = worker.submit(work)
        worker.shutdown(wait=False)
        return future


class Inbox:
    """Any thread may post; one reads."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.read_at = clock.now()
        self.sound_ends_at = -math.inf  # when the last sample that was read was captured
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
            self.sound_ends_at = self._time_last_sound()
        return message

    def recent_sound(self, since: float = -math.inf) -> tuple[Samples, float]:
        """The last seconds of sound that were read, and the time of their first sample."""
        if not self._recent:
            return np.zeros(0, np.float32), self.clock.now()
        ends_at = self.sound_ends_at
        wanted = round(min(max(ends_at - since, 0), 2 * REMEMBERED_S) * RATE_HZ)
        parts, count = [np.zeros(0, np.float32)], 0
        for sound in reversed(self._recent):
            if count >= wanted:
                break
            parts.append(sound.samples[max(len(sound.samples) - (wanted - count), 0) :])
            count += len(parts[-1])
        return np.concatenate(parts[::-1]), ends_at - count / RATE_HZ

    def _time_last_sound(self) -> float:
        """Deliveries can be late but never early, so the promptest tells the time."""
        ends_at, later_s = math.inf, 0.0
        for sound in reversed(self._recent):
            ends_at = min(ends_at, sound.at + later_s)
            if (later_s := later_s + len(sound.samples) / RATE_HZ) > TIMED_BY_S:
                break
        return ends_at
