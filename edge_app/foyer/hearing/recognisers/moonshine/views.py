"""Prepares a question for Moonshine in two ways. Their mistakes differ, so decoding both together makes fewer."""

import numpy as np
import soxr
from numpy.typing import NDArray

from foyer.core.samples import RATE_HZ, Samples

SHORTEST_SAMPLES = RATE_HZ // 2
LEVEL_RMS = 0.05
SLOWED = 0.92

HOP = 256
ECHO_DELAY_HOPS = 3  # sound that lingers longer than this is the room's
ECHO_DECAY = 0.81
ECHO_SHARE = 0.5
LEAST_GAIN = 0.25


def views(sound: Samples, count: int) -> NDArray[np.float32]:
    """Rows of equal length and level: with less echo and a little slower; then as it was heard."""
    sound = sound - sound.mean()
    rows = [soxr.resample(without_echo(sound), RATE_HZ * SLOWED, RATE_HZ), sound][:count]
    length = max(SHORTEST_SAMPLES, *map(len, rows))
    levelled = [row * (LEVEL_RMS / max(float(row.std()), 1e-6)) for row in rows]
    return np.array([np.pad(row, (0, length - len(row))) for row in levelled], np.float32)


def without_echo(sound: Samples) -> Samples:
    """Turns down each frequency by as much as the room would still be ringing with it."""
    window = np.sqrt(np.hanning(2 * HOP + 1)[:-1]).astype(np.float32)
    padded = np.pad(sound, (HOP, HOP + -len(sound) % HOP))
    spectra = np.fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, 2 * HOP)[::HOP] * window)
    power = np.abs(spectra) ** 2
    ringing = np.zeros_like(power)
    for frame in range(ECHO_DELAY_HOPS, len(power)):
        ringing[frame] = ECHO_DECAY * ringing[frame - 1] + power[frame - ECHO_DELAY_HOPS]
    power[1:] = 0.75 * power[1:] + 0.25 * power[:-1]
    gain = np.sqrt(np.maximum(1 - ECHO_SHARE * (1 - ECHO_DECAY) * ringing / (power + 1e-12), LEAST_GAIN**2))
    frames = np.fft.irfft(spectra * gain) * window
    return np.asarray((frames[:-1, HOP:] + frames[1:, :HOP]).ravel()[: len(sound)], np.float32)
