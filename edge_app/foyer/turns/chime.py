"""The chime that invites a question. It is two pure notes, so that it can be taken out of a question spoken over it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from foyer.core.samples import RATE_HZ, Samples

NOTES_HZ = (1319.0, 1760.0)
NOTE_S = 0.16
NOTE_SPACING_S = 0.08
LEVEL = 0.2
NOTE_WIDTH_HZ = 110.0  # each side; a softer attack would allow less


@cache
def chime() -> NDArray[np.int16]:
    """At 16 kHz."""
    seconds = np.arange(round(NOTE_S * RATE_HZ)) / RATE_HZ
    envelope = np.sin(np.pi * (seconds / NOTE_S) ** 0.6) ** 3
    first, second = (envelope * np.sin(2 * np.pi * note * seconds) for note in NOTES_HZ)
    spacing = round(NOTE_SPACING_S * RATE_HZ)
    sound: NDArray[np.float64] = np.pad(first, (0, spacing)) + np.pad(second, (spacing, 0))
    return (sound * LEVEL * 32767).astype(np.int16)


def without_chime(sound: Samples) -> Samples:
    """Holds each note's band down to the level beside it, whatever the echo's delay. Speech barely changes."""
    size = 1 << len(sound).bit_length()
    spectrum = np.fft.rfft(sound, size)
    for note in NOTES_HZ:
        distance = np.abs(np.fft.rfftfreq(size, 1 / RATE_HZ) - note) / NOTE_WIDTH_HZ
        band, beside = distance <= 1, (distance > 1) & (distance <= 2)
        if beside.any():
            ceiling = 2 * np.sqrt(np.mean(np.abs(spectrum[beside]) ** 2))
            spectrum[band] *= np.minimum(1, ceiling / (np.abs(spectrum[band]) + 1e-12))
    return np.fft.irfft(spectrum, size)[: len(sound)].astype(np.float32)
