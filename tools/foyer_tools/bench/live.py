"""Plays recordings in real time through the kiosk's own turn machine."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from foyer.app.pipeline import Pipeline
from foyer.core import events
from foyer.core.errors import FoyerError
from foyer.core.reply import Reply
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.voice_detector import FRAME_S, FRAME_SAMPLES
from foyer.turns.machine import PRE_ROLL_S, TurnMachine

PATIENCE_S = 90


@dataclass(frozen=True)
class Turn:
    reply: Reply
    answer_at_s: float  # when the answer's first sample sounded, on the recording's clock
    stages_ms: dict[str, float]


class _Microphone:
    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._tape: tuple[Samples, float] = np.zeros(0, np.float32), 0.0

    def play(self, sound: Samples) -> float:
        """Returns the time of its first sample."""
        self._tape = sound, time.monotonic() + FRAME_S
        return self._tape[1]

    def start(self, deliver: Callable[[Samples], None]) -> None:
        threading.Thread(target=self._capture, args=(deliver,), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _capture(self, deliver: Callable[[Samples], None]) -> None:
        """As from a sound card, a period arrives once its last sample has been spoken."""
        period_ends_at = time.monotonic() + FRAME_S
        while not self._stopped.wait(max(0.0, period_ends_at - time.monotonic())):
            sound, began_at = self._tape
            end = round((period_ends_at - began_at) * RATE_HZ)
            period = np.zeros(FRAME_SAMPLES, np.float32)
            heard = sound[max(0, end - FRAME_SAMPLES) : max(0, end)]
            first = max(0, FRAME_SAMPLES - end)
            period[first : first + len(heard)] = heard
            deliver(period)
            period_ends_at += FRAME_S


class _Speaker:
    """Has no delay of its own; a real one adds the same to any pipeline."""

    def play(self, samples: NDArray[np.int16], rate_hz: int) -> float:
        return time.monotonic()

    def stop(self) -> None:
        pass


class LiveKiosk:
    def __init__(self, pipeline: Pipeline) -> None:
        self._microphone = _Microphone()
        self._events: queue.SimpleQueue[events.Event] = queue.SimpleQueue()
        broker = events.Broker()
        broker.subscribe(self._events.put)
        self._machine = TurnMachine(pipeline, self._microphone, _Speaker(), broker)
        self._thread = threading.Thread(target=self._machine.run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._machine.close()
        self._thread.join(PATIENCE_S)

    def ask(self, sound: Samples) -> Turn:
        """One new visitor, who presses the button and speaks."""
        began_at = self._microphone.play(sound)
        self._machine.send(events.Pressed())
        answer_at = None
        while True:
            match self._next_event():
                case events.Speaking(starts_at=starts_at) if answer_at is None:
                    answer_at = starts_at
                    self._machine.send(events.Finished())
                case events.TurnFinished(reply=reply, timings_ms=timings_ms):
                    break
        while not isinstance(self._next_event(), events.VisitorLeft):
            pass
        self._microphone.play(sound[:0])
        time.sleep(PRE_ROLL_S)  # or the next visitor's turn would begin with the end of this one's
        return Turn(reply, (answer_at or time.monotonic()) - began_at, timings_ms)

    def _next_event(self) -> events.Event:
        try:
            event = self._events.get(timeout=PATIENCE_S)
        except queue.Empty:
            raise FoyerError(f"the kiosk gave no answer in {PATIENCE_S} s") from None
        if isinstance(event, events.TurnFailed):
            raise FoyerError(f"a turn failed: {event.error}")
        return event
