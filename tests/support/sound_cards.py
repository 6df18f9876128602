"""Stands in for pyalsaaudio and for /sys, with cards that misbehave in ways that libasound cannot be made to."""

import shutil
import time
from dataclasses import dataclass, field

import numpy as np

FULL_SCALE = {"S16_LE": (2**15 - 1, "<i2"), "S32_LE": (2**31 - 1, "<i4"), "S24_3LE": (0, "")}


class ALSAAudioError(Exception):
    pass


@dataclass
class FakeCard:
    id: str
    name: str = ""
    port: str = ""  # empty: built in
    streams: str = "cp"
    rate_hz: int | None = None  # None: whatever is asked
    format: str | None = None
    busy: bool = False
    stalled: bool = False
    level: float = 0.01  # of the noise that it captures
    waking_s: float = 0.0  # lost after its stream starts, or after a silence
    lag_s: float = 0.0  # lost when its stream stops
    opened: int = 0
    played: list = field(default_factory=list)  # [time, mono samples] for all that has been written


class FakeAlsa:
    PCM_PLAYBACK, PCM_CAPTURE, PCM_NONBLOCK = 0, 1, 1
    PCM_FORMAT_S16_LE, PCM_FORMAT_S32_LE = "S16_LE", "S32_LE"
    ALSAAudioError = ALSAAudioError

    def __init__(self, root):
        self.root = root
        self.sysfs = root / "class"
        self.sysfs.mkdir(parents=True)
        self.cards = {}

    def plug(self, number, card):
        plug = self.root / "devices" / (card.port or card.id)
        (plug / "interface").mkdir(parents=True, exist_ok=True)
        if card.port:
            (plug / "idVendor").write_text("0d8c\n")
            (plug / "product").write_text(card.name + "\n")
        folder = self.sysfs / f"card{number}"
        folder.mkdir()
        (folder / "device").symlink_to(plug / "interface")
        for stream in card.streams:
            (folder / f"pcmC{number}D0{stream}").mkdir()
        self.cards[number] = card
        (folder / "id").write_text(card.id + "\n")
        return card

    def unplug(self, number):
        (self.sysfs / f"card{number}").rename(self.root / "leaving")
        shutil.rmtree(self.root / "leaving")
        return self.cards.pop(number)

    def PCM(self, *, type, mode, device, rate, channels, format, periodsize, periods):
        card_id = device.partition("CARD=")[2].partition(",")[0]
        for card in list(self.cards.values()):
            if card.id == card_id:
                if card.busy:
                    raise ALSAAudioError(f"Device or resource busy [{device}]")
                return _Pcm(self, card, card.rate_hz or rate, card.format or format, periodsize, periods)
        raise ALSAAudioError(f"No such file or directory [{device}]")


class _Pcm:
    def __init__(self, alsa, card, rate_hz, format, period, periods):
        card.opened += 1
        self._alsa, self._card, self._rate_hz, self._format = alsa, card, rate_hz, format
        self._period, self._buffer = period, period * periods
        self._position = time.monotonic()  # capture: of the next sample to read; playback: of the next to write
        self._awake_at = None
        self._stalled_room = self._buffer

    def info(self):
        return {"format_name": self._format, "rate": self._rate_hz, "channels": 2, "buffer_size": self._buffer}

    def polldescriptors(self):
        return []

    def polldescriptors_revents(self, descriptors):
        return 0

    def read(self):
        self._check()
        if self._card.stalled:
            return 0, b""
        self._position += self._period / self._rate_hz
        time.sleep(max(self._position - time.monotonic(), 0))
        scale, sample_type = FULL_SCALE[self._format]
        noise = self._card.level * np.random.default_rng(0).standard_normal(2 * self._period)
        return self._period, (noise.clip(-1, 1) * scale).astype(sample_type).tobytes()

    def avail(self):
        if self._card.stalled:
            return self._stalled_room
        queued = round((self._position - time.monotonic()) * self._rate_hz)
        return -32 if queued < 0 else self._buffer - queued

    def write(self, frames):
        self._check()
        now, samples = time.monotonic(), np.asarray(frames)[::2]
        if self._card.stalled:
            self._stalled_room -= len(samples)
            return len(samples)
        if self._awake_at is None or now > self._position + 1 or not samples.any():
            self._awake_at = now + self._card.waking_s
        self._position = max(self._position, now)
        asleep = max(round((self._awake_at - self._position) * self._rate_hz), 0)
        self._card.played.append([self._position + asleep / self._rate_hz, samples[asleep:]])
        self._position += len(samples) / self._rate_hz
        return len(samples)

    def drop(self):
        self._check()
        for piece in self._card.played:
            piece[1] = piece[1][: max(round((time.monotonic() - self._card.lag_s - piece[0]) * self._rate_hz), 0)]
        self._position, self._awake_at = time.monotonic(), None

    def close(self):
        pass

    def _check(self):
        if not any(card is self._card for card in list(self._alsa.cards.values())):
            raise ALSAAudioError("No such device [card]")
