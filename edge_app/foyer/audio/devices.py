"""Keeps an ALSA device open on a thread of its own, through unplugging, other users and stalls."""

import ctypes
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from foyer.audio.sound_cards import CardChooser, Part
from foyer.core.errors import FoyerError
from foyer.core.events import Fault

RETRY_S = 1.0
STALL_S = 2.0  # with no sound moved
STALLS_BEFORE_RESTART = 3
THREAD_STUCK_S = 20.0
INSTALL_HINT = 'Install Foyer with its `device` extra: pip install ".[device]"'

_SAMPLE_TYPES = {"S16_LE": "<i2", "S32_LE": "<i4"}


class Stalled(Exception):
    """The device is open, and no sound moves."""


@dataclass(frozen=True)
class Stream:
    """An open device. ALSA grants the nearest it can to what was asked, so these are what it granted."""

    pcm: Any
    alsa_name: str
    rate_hz: int
    channels: int
    sample_type: str
    buffer_frames: int


def has_sound_card() -> bool:
    """Whether ALSA's default microphone and speaker both open."""
    try:
        for part in ("microphone", "speaker"):
            _close(_open(part, "default", 16_000, 0.032, 0.25).pcm)
    except Exception:  # no alsaaudio, or its error, which then cannot be named
        return False
    return True


class SoundDevice(ABC):
    def __init__(self, chooser: CardChooser, rate_hz: int, period_s: float, buffer_s: float) -> None:
        self.chooser = chooser
        self.description = ""  # of the open device; empty when there is none
        self.tried = threading.Event()  # set once it has worked or failed
        self._format = (rate_hz, period_s, buffer_s)
        self._fault: Fault | None = None
        self._alive_at = time.monotonic()
        self._stalls = 0
        self._has_worked = False
        self._reopening = False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_open, name=chooser.part, daemon=True)

    @property
    def fault(self) -> Fault | None:
        if self._thread_is_stuck:
            return self._failure("its driver does not respond", "Unplug it and plug it in again")
        return self._fault

    @property
    def needs_restart(self) -> bool:
        """Reopening has not helped. A device that never worked here does not count, or restarts would never end."""
        return self._thread_is_stuck or (self._has_worked and self._stalls >= STALLS_BEFORE_RESTART)

    def open(self) -> None:
        self._alive_at = time.monotonic()
        self._thread.start()

    def use(self, wanted: str) -> None:
        """Changes to the device that a new setting names."""
        if wanted != self.chooser.wanted:
            self.chooser.wanted = wanted
            self._reopening = True

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(2 * STALL_S)

    @abstractmethod
    def _move_sound(self, stream: Stream) -> None:
        """Runs while `_wanted`, calling `_progress` whenever sound has moved. Returning early reopens the device."""

    @property
    def _wanted(self) -> bool:
        return not self._closing.is_set() and not self._reopening

    @property
    def _thread_is_stuck(self) -> bool:
        return self._thread.is_alive() and time.monotonic() > self._alive_at + THREAD_STUCK_S

    def _progress(self) -> None:
        self._alive_at = time.monotonic()
        self._fault, self._stalls, self._has_worked = None, 0, True
        if not self.tried.is_set():
            self.tried.set()

    def _failure(self, cause: str, remedy: str) -> Fault:
        return Fault(self.chooser.part, cause, remedy)

    def _keep_open(self) -> None:
        try:
            alsa_error = _alsa().ALSAAudioError
        except ImportError:
            self._fault = self._failure("pyalsaaudio is not installed", INSTALL_HINT)
            self.tried.set()
            return
        while not self._closing.is_set():
            self._alive_at, self._reopening, name = time.monotonic(), False, ""
            try:
                alsa_name, name = self.chooser.choose()
                stream = _open(self.chooser.part, alsa_name, *self._format)
                try:
                    self.description = name
                    self._move_sound(stream)
                    continue
                finally:
                    self.description = ""
                    _close(stream.pcm)
            except Stalled:
                self._stalls += 1
                self._fault = self._failure(f"{name} has stopped", "Unplug it and plug it in again")
            except (FoyerError, alsa_error) as error:
                self._stalls = 0
                self._fault = self._explain(name, error)
            self.tried.set()
            self._closing.wait(RETRY_S)

    def _explain(self, name: str, error: Exception) -> Fault:
        reason = str(error).partition(" [")[0]  # pyalsaaudio gives no errno, only its text
        if "busy" in reason:
            return self._failure(f"{name} is in use by another program", "Stop that program; Foyer keeps trying")
        remedy = f"Plug it in, or set `{self.chooser.part}` in the device settings; Foyer keeps trying"
        if isinstance(error, FoyerError):
            return self._failure(reason, remedy)
        return self._failure(f"{name} is missing or cannot be used ({reason})", remedy)


@cache
def _alsa() -> Any:
    import alsaaudio

    # libasound prints eight lines at each failed attempt, which would fill the journal. Its handler becomes a C
    # function that does nothing: a Python one could deadlock, as pyalsaaudio keeps the GIL while it opens a device.
    library = ctypes.CDLL("libasound.so.2")
    library.snd_lib_error_set_handler(library.snd_asoundlib_version)
    return alsaaudio


def _open(part: Part, alsa_name: str, rate_hz: int, period_s: float, buffer_s: float) -> Stream:
    alsa = _alsa()
    pcm = alsa.PCM(
        type=alsa.PCM_CAPTURE if part == "microphone" else alsa.PCM_PLAYBACK,
        mode=alsa.PCM_NONBLOCK,  # a blocking call on a dead device never returns
        device=alsa_name,
        rate=rate_hz,
        channels=2,
        format=alsa.PCM_FORMAT_S32_LE if part == "microphone" else alsa.PCM_FORMAT_S16_LE,
        periodsize=round(period_s * rate_hz),
        periods=round(buffer_s / period_s),
    )
    granted = pcm.info()
    if granted["format_name"] not in _SAMPLE_TYPES:
        _close(pcm)
        raise FoyerError(f"{alsa_name} offers only {granted['format_name']}; name its card, or a `plug` device")
    sample_type = _SAMPLE_TYPES[granted["format_name"]]
    return Stream(pcm, alsa_name, granted["rate"], granted["channels"], sample_type, granted["buffer_size"])


def _close(pcm: Any) -> None:
    with suppress(_alsa().ALSAAudioError):
        pcm.drop()  # or closing waits for a stalled device to drain
    pcm.close()
