"""Makes sound louder without clipping it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

FULL_SCALE = 32767
STEP_S = 0.002
REACH = 5  # steps to each side; longer than a period of the voice, so that its waves keep their shape


def amplified(samples: NDArray[np.int16], rate_hz: int, gain: float) -> NDArray[np.int16]:
    """The gain dips smoothly round each peak that would clip, and to 1 at both ends, where pieces must meet."""
    if gain <= 1 or not len(samples):
        return (samples * np.float32(gain)).astype(np.int16)
    step = round(STEP_S * rate_hz)
    peaks = np.maximum.reduceat(np.abs(samples.astype(np.float32)), np.arange(0, len(samples), step))
    allowed = np.pad(np.minimum(gain, FULL_SCALE / np.maximum(peaks, 1)), 2 * REACH + 1, constant_values=1)
    lowest = sliding_window_view(allowed, 2 * REACH + 3).min(axis=1)
    smooth = sliding_window_view(lowest, 2 * REACH + 1).mean(axis=1)
    gains = np.interp(np.arange(len(samples)), (np.arange(len(smooth)) + 0.5) * step, smooth)
    limited: NDArray[np.int16] = (samples * gains).astype(np.int16)
    return limited
