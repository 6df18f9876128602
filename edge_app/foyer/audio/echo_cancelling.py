"""Learns how loudly each pitch that the kiosk plays comes back, and how late, so as to tell its echo from other sound.

It works on power alone. A filter that subtracts the echo's wave must settle again whenever the loudspeaker's stream
restarts, which is at every answer, and that is just when a visitor who was only pausing goes on.
"""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from foyer.core.samples import RATE_HZ, Samples

STEP, WINDOW = 512, 768
STEP_S = STEP / RATE_HZ
BINS = slice(6, 198)  # 125 Hz to 4 kHz, where a voice has its power
BANDS = 12  # of equal width; each has its own echo
LAGS = 32  # steps: a slow loudspeaker's delay, and then the room's ringing
AHEAD = 2  # steps, since the two streams' times are estimates
# With any stretch of the microphone comes what was played over it, and this many samples before and after.
PLAYED_BEFORE, PLAYED_AFTER = (LAGS - AHEAD) * STEP, (AHEAD + 1) * STEP

SPREAD_BINS, SPREAD_NEAR, SPREAD_EVERYWHERE = 17, 0.05, 0.002  # a loudspeaker's distortion fills in between harmonics
MARGIN = 12.0  # times the expected power, which a room's echo at one pitch seldom exceeds
LESSONS_KEPT, ROUNDS = 8, 15
FRESH_SHARE = 0.02  # of each fit's starting point, so that a lag that was ruled out can come back
OVERSUBTRACTED, LEAST_GAIN = 3.0, 0.07
TINY = 1e-12

Power = NDArray[np.float32]

_TAPER = np.sin(np.pi * (np.arange(WINDOW) + 0.5) / WINDOW).astype(np.float32) ** 2
_SCALE = np.float32(2 / (WINDOW * _TAPER @ _TAPER))
_BAND_OF = ((np.arange(WINDOW // 2 + 1) - BINS.start) * BANDS // (BINS.stop - BINS.start)).clip(0, BANDS - 1)
_DISTANCES = np.abs(np.subtract.outer(*[np.arange(BINS.stop - BINS.start)] * 2))
_SPREAD = (
    (_DISTANCES == 0)
    + (_DISTANCES <= SPREAD_BINS // 2) * SPREAD_NEAR / SPREAD_BINS
    + SPREAD_EVERYWHERE / len(_DISTANCES)
).astype(np.float32)


class EchoCanceller:
    """`heard` is WINDOW samples long, or a whole number of steps longer. Until it has learnt, it expects no echo."""

    def __init__(self) -> None:
        self._lessons: deque[tuple[Power, Power]] = deque(maxlen=LESSONS_KEPT)
        self._weights: Power = np.zeros((BANDS, LAGS + 1), np.float32)  # of each lag, and last the hall's own noise

    @property
    def has_learnt(self) -> bool:
        return bool(self._lessons)

    def learn(self, heard: Samples, played: Samples) -> None:
        """From a stretch in which the kiosk spoke. Other voices in it only make it expect too much."""
        lagged = sliding_window_view(_by_band(power(played)[1:-1] @ _SPREAD), LAGS, axis=1)
        self._lessons.append((np.pad(lagged, ((0, 0), (0, 0), (0, 1)), constant_values=1), _by_band(power(heard))))
        causes, effects = (np.concatenate(parts, axis=1) for parts in zip(*self._lessons, strict=True))
        effects = effects[:, None, :] + TINY
        even = effects.mean(axis=2) / (causes.mean(axis=1) + TINY) / (LAGS + 1)
        weights = (self._weights + FRESH_SHARE * even)[:, None]
        for _ in range(ROUNDS):  # non-negative regression, with the error measured as a ratio (Itakura-Saito)
            inverse = 1 / (weights @ causes.mT + TINY)
            weights *= ((effects * inverse * inverse) @ causes) / (inverse @ causes + TINY)
        self._weights = weights[:, 0]

    def unexplained(self, heard: Samples, played: Samples) -> tuple[Power, Power]:
        """For each step: the power that is neither echo nor the hall's usual noise, and the echo's own."""
        found, echo = power(heard), self._echo(played)
        expected = echo + self._weights[_BAND_OF[BINS], LAGS]
        return (found * (found > MARGIN * expected)).sum(axis=1), echo.sum(axis=1)

    def cancel(self, heard: Samples, played: Samples) -> Samples:
        """Turns down each pitch at each moment by as much as it is echo."""
        gains = (1 - OVERSUBTRACTED * self._echo(played) / (power(heard) + TINY)).clip(LEAST_GAIN, 1)
        below, above = gains[:, :1], gains[:, -len(gains[0]) // BANDS :].mean(axis=1, keepdims=True)
        gains = np.hstack([below.repeat(BINS.start, 1), gains, above.repeat(len(_BAND_OF) - BINS.stop, 1)])
        frames = np.fft.irfft(_spectra(heard) * gains)
        sound, cover = np.zeros((2, len(heard)), np.float32)
        for start, frame in zip(range(0, len(heard), STEP), frames, strict=False):
            sound[start : start + WINDOW] += frame * _TAPER
            cover[start : start + WINDOW] += _TAPER**2
        cancelled: Samples = (sound / np.maximum(cover, 0.01)).astype(np.float32)
        return cancelled

    def _echo(self, played: Samples) -> Power:
        """The most that is expected at a step or at either of its neighbours."""
        lagged = sliding_window_view(power(played) @ _SPREAD, LAGS, axis=0)
        echo = np.einsum("sbl,bl->sb", lagged, self._weights[_BAND_OF[BINS], :LAGS])
        most: Power = np.maximum(echo[1:-1], np.maximum(echo[:-2], echo[2:]))
        return most


def power(sound: Samples) -> Power:
    """At each step and pitch. A step's sum is the mean square of its sound."""
    spectra = _spectra(sound)[:, BINS]
    found: Power = (spectra.real**2 + spectra.imag**2) * _SCALE
    return found


def _spectra(sound: Samples) -> NDArray[np.complexfloating]:
    return np.fft.rfft(sliding_window_view(sound, WINDOW)[::STEP] * _TAPER)


def _by_band(powers: Power) -> Power:
    bands: Power = powers.reshape(len(powers), BANDS, -1).mean(axis=2).T
    return bands
