"""A simulated hall. It is a turn machine's clock, microphone and speaker, and runs as fast as the CPU allows."""

import heapq
from concurrent.futures import wait
from functools import cached_property
from itertools import count

import numpy as np
import soxr

from foyer.app.pipeline import Pipeline
from foyer.core.events import Broker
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
        return _UnhurriedHearing(self.bundle, self.language, self.effort)


class Hall:
    def __init__(self, pipeline, *, echo_s=None, echo_gain=0.7, noise=0.001):
        self.echo_s, self.echo_gain = echo_s, echo_gain
        self.microphone_works = True
        self.stopped_at = None  # when the speaker was last cut short
        self.broker = Broker()
        self._time = 0.0
        self._frames = 0
        self._noise = (noise * np.random.default_rng(0).standard_normal(97 * PERIOD)).astype(np.float32)
        self._agenda, self._order = [], count()
        self._sounds = []  # [first frame, samples, whether it is the kiosk's own]
        self._speaker_free_at = 0.0
        self._deliver = None
        self.machine = TurnMachine(pipeline, _Microphone(self), _Speaker(self), self.broker, self)

    def at(self, seconds, action, *arguments):
        heapq.heappush(self._agenda, (seconds, next(self._order), action, arguments))

    def send(self, seconds, given):
        self.at(seconds, self.machine.send, given)

    def sound(self, seconds, samples):
        self._sounds.append([round(seconds * RATE_HZ), samples, False])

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

    def _next_period(self):
        start, self._frames = self._frames, self._frames + PERIOD
        period = self._noise[start % len(self._noise) :][:PERIOD].copy()
        self._sounds = [sound for sound in self._sounds if sound[0] + len(sound[1]) > start]
        for first, samples, _ in self._sounds:
            if first < self._frames:
                part = samples[max(start - first, 0) : self._frames - first]
                period[max(first - start, 0) :][: len(part)] += part
        return period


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

    def play(self, samples, rate_hz):
        hall = self._hall
        starts_at = max(hall.now(), hall._speaker_free_at)
        hall._speaker_free_at = starts_at + len(samples) / rate_hz
        if hall.echo_s is not None:
            echo = soxr.resample(samples * np.float32(hall.echo_gain / 32768), rate_hz, RATE_HZ)
            hall._sounds.append([round((starts_at + hall.echo_s) * RATE_HZ), echo, True])
        return starts_at

    def stop(self):
        hall = self._hall
        if hall.now() < hall._speaker_free_at:
            hall.stopped_at = hall._speaker_free_at = hall.now()
            last = round((hall.now() + (hall.echo_s or 0)) * RATE_HZ)
            for sound in hall._sounds:
                if sound[2]:
                    sound[1] = sound[1][: max(last - sound[0], 0)]
