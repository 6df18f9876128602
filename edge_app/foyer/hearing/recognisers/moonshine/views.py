"""Prepares a question for Moonshine in two ways. Their mistakes differ, so both are read when in doubt."""

import numpy as np
import soxr

from foyer.core.samples import RATE_HZ, Samples

SHORTEST_SAMPLES = RATE_HZ // 2
LEVEL_RMS = 0.05
SLOWED = 0.92

HOP = 256
ECHO_DELAY_HOPS = 3  # sound that lingers longer than this is the room's
ECHO_DECAY = 0.81
ECHO_SHARE = 0.5
LEAST_GAIN = 0.25


def dry_view(sound: Samples) -> Samples:
    """With less echo, and a little slower."""
    return plain_view(soxr.resample(without_echo(sound - sound.mean()), RATE_HZ * SLOWED, RATE_HZ))


def plain_view(sound: Samples) -> Samples:
    """As it was heard, at a set level."""
    levelled = (sound - sound.mean()) * np.float32(LEVEL_RMS / max(float(sound.std()), 1e-6))
    return np.pad(levelled, (0, max(0, SHORTEST_SAMPLES - len(levelled))))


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
