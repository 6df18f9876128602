"""The ALSA microphone. It is always open, so that a question begun before the press is not lost."""

import math
import select
import time
from collections import deque
from collections.abc import Callable

import numpy as np
import soxr

from foyer.audio.devices import STALL_S, SoundDevice, Stalled, Stream
from foyer.audio.sound_cards import CardChooser
from foyer.core.events import Fault
from foyer.core.samples import RATE_HZ, Samples

PERIOD_S = 0.032  # one frame of the voice detector
BUFFER_S = 1.0  # outlasts a recogniser holding the GIL on a slow board
FLAT_S = 20.0  # of sound that never varies, before the device is reopened
FLAT_REOPENINGS = 3  # before that is a fault
LEVELS_KEPT = round(60 / PERIOD_S)
CLIPPED = 0.99
CLIPPED_SHARE = 0.2
LIVELIER = 4.0  # times the power; the other channel takes over only when clearly better
POWER_MEMORY = 0.9


def decibels(level: float) -> float:
    """Of full scale."""
    return 20 * math.log10(max(level, 1e-6))


class Converter:
    """From a card's own format to 16 kHz mono. Of two channels it takes the livelier, as one may be dead."""

    def __init__(self, rate_hz: int, channels: int, sample_type: str) -> None:
        self._channels = channels
        self._sample_type = np.dtype(sample_type)
        self._scale = np.float32(1 / np.iinfo(self._sample_type).max)
        self._resampler = None if rate_hz == RATE_HZ else soxr.ResampleStream(rate_hz, RATE_HZ, 1, quality="LQ")
        self._power = [0.0, 0.0]
        self._channel = 0

    def __call__(self, content: bytes) -> Samples:
        frames = np.frombuffer(content, self._sample_type).reshape(-1, self._channels)
        pair: Samples = frames.T[:2].astype(np.float32, order="C") * self._scale
        if self._channels > 1:
            for channel, steps in enumerate(pair[:, 1:] - pair[:, :-1]):  # differences ignore an offset and hum
                self._power[channel] = POWER_MEMORY * self._power[channel] + float(steps @ steps)
            if self._power[1 - self._channel] > LIVELIER * self._power[self._channel]:
                self._channel = 1 - self._channel
        samples: Samples = pair[self._channel]
        return self._resampler.resample_chunk(samples) if self._resampler else samples


class AlsaMicrophone(SoundDevice):
    def __init__(self, chooser: CardChooser) -> None:
        super().__init__(chooser, RATE_HZ, PERIOD_S, BUFFER_S)
        self._peaks: deque[float] = deque(maxlen=LEVELS_KEPT)  # of each recent period; 1 is full scale
        self._deliver: Callable[[Samples], None] = lambda _: None
        self._flat_reopenings = 0

    @property
    def fault(self) -> Fault | None:
        if broken := super().fault:
            return broken
        if self._flat_reopenings >= FLAT_REOPENINGS:
            return self._failure("it gives only silence", "Check its mute switch, its cable and its gain")
        if np.count_nonzero(np.array(self._peaks.copy()) > CLIPPED) > CLIPPED_SHARE * LEVELS_KEPT:
            return self._failure("its sound is too loud, and distorts", "Lower its gain")
        return None

    def levels(self) -> dict[str, float]:
        """The last minute's peaks: a quiet moment's, and the loudest."""
        quiet, loudest = np.percentile(self._peaks.copy() or [0.0], [10, 100])
        return {"quiet_peak_db": round(decibels(quiet), 1), "loudest_peak_db": round(decibels(loudest), 1)}

    def start(self, deliver: Callable[[Samples], None]) -> None:
        self._deliver = deliver

    def stop(self) -> None:
        self._deliver = lambda _: None

    def _move_sound(self, stream: Stream) -> None:
        convert = Converter(stream.rate_hz, stream.channels, stream.sample_type)
        readable = select.poll()
        descriptors = stream.pcm.polldescriptors()
        for descriptor in descriptors:
            readable.register(*descriptor)
        read_at, flat_s = time.monotonic(), 0.0
        while self._wanted:
            frames, content = stream.pcm.read()  # fewer than none: an overrun, from which it has recovered
            if frames <= 0:
                if time.monotonic() > read_at + STALL_S:
                    raise Stalled
                if frames == 0:
                    ready = dict(readable.poll(1000 * STALL_S))
                    stream.pcm.polldescriptors_revents([(number, ready.get(number, 0)) for number, _ in descriptors])
                continue
            read_at = time.monotonic()
            self._progress()
            if not len(samples := convert(content)):
                continue
            self._deliver(samples)
            lowest, highest = float(samples.min()), float(samples.max())
            self._peaks.append(max(highest, -lowest))
            if lowest < highest:
                flat_s, self._flat_reopenings = 0.0, 0
            elif (flat_s := flat_s + len(samples) / RATE_HZ) > FLAT_S:
                self._flat_reopenings += 1
                return
