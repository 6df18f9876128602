"""A simulated hall. It is a turn machine's clock, microphone and speaker, and runs as fast as the CPU allows."""

import heapq
from concurrent.futures import Future, wait
from functools import cached_property
from itertools import count
from queue import SimpleQueue

import numpy as np
import soxr

from foyer.app.pipeline import Pipeline
from foyer.core import events
from foyer.core.samples import RATE_HZ
from foyer.hearing.engine import HearingEngine
from foyer.turns.machine import TurnMachine

PERIOD = 512


class _UnhurriedHearing(HearingEngine):
    """Waits for each decode, or simulated time would leave the recognisers behind."""

    def in_background(self, work):
        wait([future := super().in_background(work)])
        return future


class UnhurriedPipeline(Pipeline):
    @cached_property
    def hearing(self):
        return _UnhurriedHearing(self.bundle, self.languages, self.effort)


class Hall:
    def __init__(self, pipeline, *, echo_s=None, echo_gain=0.7, noise=0.001, room=None):
        """The echo is one clean delay, or a `Room`'s. The noise is a level of hiss, or a recording to repeat."""
        self.room = room
        self.echo_s, self.echo_gain = echo_s, echo_gain
        self.microphone_works = True
        self.stopped_at = None  # when the speaker was last cut short
        self.broker = events.Broker()
        self._time = 0.0
        self._frames = 0
        self._chooser = np.random.default_rng(0)
        noise = noise if np.ndim(noise) else noise * self._chooser.standard_normal(97 * PERIOD)
        self._noise = noise[: len(noise) // PERIOD * PERIOD].astype(np.float32)
        self._agenda, self._order = [], count()
        self._sounds = []  # [first frame, samples, and of the kiosk's own, its time, sound and rate]
        self._speaker_free_at = 0.0
        self._deliver = None
        self.machine = TurnMachine(pipeline, _Microphone(self), _Speaker(self), self.broker, self)

    def at(self, seconds, action, *arguments):
        heapq.heappush(self._agenda, (seconds, next(self._order), action, arguments))

    def send(self, seconds, given):
        self.at(seconds, self.machine.send, given)

    def sound(self, seconds, samples):
        self._sounds.append([round(seconds * RATE_HZ), samples, None])

    def run(self, seconds):
        self.at(seconds, self.machine.close)
        self.machine.run()

    def now(self):
        return self._time

    def take(self, queue, timeout_s):
        until = self._time + timeout_s
        while queue.empty():
            period_ends_at = (self._frames + PERIOD) / RATE_HZ
            if self._agenda and self._agenda[0][0] <= min(period_ends_at, until):
                seconds, _, action, arguments = heapq.heappop(self._agenda)
                self._time = max(self._time, seconds)
                action(*arguments)
            elif period_ends_at <= until:
                self._time = period_ends_at
                period = self._next_period()
                if self.microphone_works:
                    self._deliver(period)
            else:
                self._time = until
                return None
        return queue.get()

    def pass_time(self, seconds):
        """As if the machine's thread were busy: sound piles up in its inbox."""
        self.take(SimpleQueue(), seconds)

    def begin(self, work):
        future = Future()
        future.set_result(work())
        return future

    def _next_period(self):
        start, self._frames = self._frames, self._frames + PERIOD
        period = self._noise[start % len(self._noise) :][:PERIOD].copy()
        self._sounds = [sound for sound in self._sounds if sound[0] + len(sound[1]) > start]
        for first, samples, _ in self._sounds:
            if first < self._frames:
                part = samples[max(start - first, 0) : self._frames - first]
                period[max(first - start, 0) :][: len(part)] += part
        return period


class Watched(Hall):
    def __init__(self, pipeline, **conditions):
        super().__init__(pipeline, **conditions)
        self.seen = []
        self.broker.subscribe(lambda event: self.seen.append((self.now(), event)))

    def all(self, kind):
        return [event for _, event in self.seen if isinstance(event, kind)]

    def time_of(self, wanted, after=0):
        return next(at for at, event in self.seen if event == wanted and at >= after)

    @property
    def replies(self):
        return [turn.reply for turn in self.all(events.TurnFinished)]

    @property
    def answers(self):
        return [reply.id for reply in self.replies]

    @property
    def is_idle(self):
        """Shutting down ends a visit too, so the last event must have come before that."""
        return self.seen[-1][0] < self.now() and self.seen[-1][1] == events.VisitorLeft()

    def after_first_answer(self, action):
        """Calls `action` with the time at which the first answer will end."""

        def follow(event):
            if isinstance(event, events.TurnFinished) and len(self.replies) == 1:
                action(self.machine.output.voice_ends_at)

        self.broker.subscribe(follow)


class _Microphone:
    def __init__(self, hall):
        self._hall = hall

    def start(self, deliver):
        self._hall._deliver = deliver

    def stop(self):
        pass


class _Speaker:
    def __init__(self, hall):
        self._hall = hall
        self._delay_s = 0.0

    def play(self, samples, rate_hz):
        hall, room = self._hall, self._hall.room
        starts_at = max(hall.now(), hall._speaker_free_at)
        if hall.now() >= hall._speaker_free_at:
            self._delay_s = room.delay_s + room.restart_s * hall._chooser.uniform(-1, 1) if room else hall.echo_s
        hall._speaker_free_at = starts_at + len(samples) / rate_hz
        if self._delay_s is not None:
            sound = samples / np.float32(32768)
            first = round((starts_at + self._delay_s) * RATE_HZ)
            hall._sounds.append([first, self._echo(sound, rate_hz), (starts_at, sound, rate_hz)])
            self._delay_s += room.drift * len(samples) / rate_hz if room else 0
        return starts_at

    def stop(self):
        hall = self._hall
        if hall.now() < hall._speaker_free_at:
            hall._speaker_free_at = hall.now()
            hall.stopped_at = hall.stopped_at if hall.machine.inbox.closed else hall.now()
            for entry in hall._sounds:
                if entry[2]:
                    starts_at, sound, rate_hz = entry[2]
                    sound = sound[: max(round((hall.now() - starts_at) * rate_hz), 0)]
                    entry[1:] = self._echo(sound, rate_hz), (starts_at, sound, rate_hz)

    def _echo(self, sound, rate_hz):
        hall = self._hall
        return hall.room.echo(sound, rate_hz) if hall.room else soxr.resample(sound * hall.echo_gain, rate_hz, RATE_HZ)
