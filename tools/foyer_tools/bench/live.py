"""Plays recordings in real time to the kiosk's own turn machine."""

import queue
import threading
import time
from dataclasses import dataclass
from typing import Self

from foyer.app.pipeline import Pipeline
from foyer.core import events
from foyer.core.errors import FoyerError
from foyer.core.reply import Reply
from foyer.turns.machine import PRE_ROLL_S, TurnMachine
from foyer_tools.bench.recording import Recording
from foyer_tools.bench.rooms import Room

PATIENCE_S = 90
WARM_UP_S = 10.0  # of answers, from which a kiosk learns its own echo


@dataclass(frozen=True)
class Turn:
    reply: Reply
    wait_s: float  # below 0: it answered before the visitor had finished
    stages_ms: dict[str, float]


class LiveKiosk:
    def __init__(self, pipeline: Pipeline, room: Room) -> None:
        self._room = room
        self._events: queue.SimpleQueue[events.Event] = queue.SimpleQueue()
        broker = events.Broker()
        broker.subscribe(self._events.put)
        self._machine = TurnMachine(pipeline, room.microphone, room.speaker, broker)
        self._thread = threading.Thread(target=self._machine.run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._machine.close()
        self._thread.join(PATIENCE_S)

    def warm_up(self, text: str) -> None:
        """As on a kiosk that has been open for a minute."""
        until = time.monotonic() + WARM_UP_S
        while time.monotonic() < until:
            self._machine.say(text).wait(PATIENCE_S)
        while not self._events.empty():
            self._events.get()

    def ask(self, recording: Recording) -> Turn:
        """One new visitor, who presses the button and speaks. An answer that is taken back does not count."""
        ends_at = self._room.say(recording)
        time.sleep(PRE_ROLL_S)  # or their turn would begin with the end of the last visitor's
        self._machine.send(events.Pressed())
        answer_at: float | None = None
        finished: events.TurnFinished | None = None
        while answer_at is None or (answer_at < ends_at and not finished):
            match self._next_event():
                case events.Replied():
                    answer_at = None
                case events.Speaking(starts_at=starts_at) if answer_at is None:
                    answer_at = starts_at
                case events.TurnFinished() as finished:
                    answer_at = answer_at or time.monotonic()
        wait_s = self._room.wait_s(answer_at) if answer_at >= ends_at else answer_at - ends_at
        time.sleep(max(0.0, ends_at - time.monotonic()))
        self._machine.send(events.Finished())
        while not isinstance(event := self._next_event(), events.VisitorLeft):
            finished = finished or (event if isinstance(event, events.TurnFinished) else None)
        assert finished
        return Turn(finished.reply, wait_s, finished.timings_ms)

    def _next_event(self) -> events.Event:
        try:
            event = self._events.get(timeout=PATIENCE_S)
        except queue.Empty:
            raise FoyerError(f"the kiosk gave no answer in {PATIENCE_S} s") from None
        if isinstance(event, events.TurnFailed):
            raise FoyerError(f"a turn failed: {event.error}")
        return event
