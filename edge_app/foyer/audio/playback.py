"""The ALSA loudspeaker. Its stream never ends: monitors and amplifiers lose the first words after a silence."""

import threading
import time

import numpy as np
import soxr
from numpy.typing import NDArray

from foyer.audio.devices import STALL_S, SoundDevice, Stalled, Stream
from foyer.audio.sound_cards import CardChooser

RATE_HZ = 22_050  # of Piper's medium voices, so that most speech is written as it is
PERIOD_S = 0.02
BUFFER_S = 1.0
IDLE_LEAD_S = 0.3  # of hiss; it is dropped when there is something to play, so it delays nothing
HDMI_LEAD_S = 0.12  # a monitor mutes when its stream restarts, so there the hiss is waited out
HDMI_WAKING_S = 1.6
EDGE = 64  # samples lent to each end of a piece, so that resampling leaves no click between pieces

Sound = NDArray[np.int16]


class AlsaSpeaker(SoundDevice):
    """With no device it still keeps time, so that captions and lips carry on."""

    def __init__(self, chooser: CardChooser) -> None:
        super().__init__(chooser, RATE_HZ, PERIOD_S, BUFFER_S)
        self._changed = threading.Condition()
        self._stream: Stream | None = None
        self._waiting: Sound = np.zeros(0, np.int16)  # at the stream's rate
        self._restart = False
        self._sound_ends_at = self._written_ends_at = time.monotonic()

    def play(self, samples: Sound, rate_hz: int) -> float:
        with self._changed:
            now = time.monotonic()
            starts_at = max(now, self._sound_ends_at)
            if stream := self._stream:
                if now >= self._sound_ends_at and not _is_hdmi(stream):
                    self._restart, self._written_ends_at = True, now
                queue_ends_at = max(now, self._written_ends_at) + len(self._waiting) / stream.rate_hz
                if queue_ends_at > starts_at + PERIOD_S:  # anything less is the device's own jitter
                    starts_at = queue_ends_at
                self._waiting = np.concatenate([self._waiting, _resample(samples, rate_hz, stream.rate_hz)])
                self._changed.notify()
            self._sound_ends_at = starts_at + len(samples) / rate_hz
            return starts_at

    def stop(self) -> None:
        with self._changed:
            now = time.monotonic()
            if now < self._sound_ends_at:
                self._waiting, self._sound_ends_at = self._waiting[:0], now
                if self._stream and not _is_hdmi(self._stream):
                    self._restart, self._written_ends_at = True, now
                self._changed.notify()

    def _move_sound(self, stream: Stream) -> None:
        # The faintest possible hiss, because some receivers also sleep on digital silence.
        hiss = np.random.default_rng(0).integers(-1, 2, round(HDMI_WAKING_S * stream.rate_hz), np.int16)
        idle_lead_s, sound_lead_s = (HDMI_LEAD_S, HDMI_LEAD_S) if _is_hdmi(stream) else (IDLE_LEAD_S, BUFFER_S)
        with self._changed:
            self._stream, self._waiting = stream, hiss if _is_hdmi(stream) else hiss[:0]
            try:
                written_at, first_write = time.monotonic(), True
                while self._wanted:
                    if self._restart:
                        self._restart = False
                        stream.pcm.drop()
                    lead_s = sound_lead_s if len(self._waiting) else idle_lead_s
                    if self._write(stream, hiss, lead_s):
                        written_at = time.monotonic()
                        if not first_write:  # even a dead device takes one bufferful
                            self._progress()
                        first_write = False
                    elif time.monotonic() > written_at + STALL_S:
                        raise Stalled
                    # Hiss follows a sound only at the last moment, as the next piece of the sentence may be on its way.
                    ending = not len(self._waiting) and self._written_ends_at < self._sound_ends_at + PERIOD_S
                    margin_s = 3 * PERIOD_S if ending else lead_s / 2
                    self._changed.wait(max(self._written_ends_at - margin_s - time.monotonic(), PERIOD_S))
            finally:
                self._stream = None

    def _write(self, stream: Stream, hiss: Sound, lead_s: float) -> bool:
        """Fills the device to `lead_s` ahead, and says whether it took anything."""
        free = stream.pcm.avail()  # below zero: it is stopped or ran dry, and the next write starts it
        queued = max(stream.buffer_frames - free, 0) if free >= 0 else 0
        wanted = min(round(lead_s * stream.rate_hz), stream.buffer_frames) - queued
        written = 0
        if wanted > 0:
            sound = (self._waiting if len(self._waiting) else hiss)[:wanted]
            frames = np.repeat(sound, stream.channels).astype(stream.sample_type)
            frames <<= 8 * (frames.itemsize - 2)
            if (written := stream.pcm.write(frames)) < 0:  # it ran dry, and has recovered without writing
                queued, written = 0, max(stream.pcm.write(frames), 0)
            self._waiting = self._waiting[written:]
        self._written_ends_at = time.monotonic() + (queued + written) / stream.rate_hz
        return written > 0


def _is_hdmi(stream: Stream) -> bool:
    return "hdmi" in stream.alsa_name.lower()


def _resample(samples: Sound, from_hz: int, to_hz: int) -> Sound:
    if from_hz == to_hz or not len(samples):
        return samples
    longer: Sound = soxr.resample(np.pad(samples, EDGE, mode="edge"), from_hz, to_hz)
    return longer[round(EDGE * to_hz / from_hz) :][: round(len(samples) * to_hz / from_hz)]
