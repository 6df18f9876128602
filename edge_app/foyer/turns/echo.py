"""Finds where the kiosk's own voice ends in what the microphone heard.

A fixed deaf spell after each answer would either be too short for a slow loudspeaker or swallow a prompt follow-up.
"""

import numpy as np

from foyer.core.samples import RATE_HZ, Samples

LONGEST_DELAY_S = 0.5
SHORTEST_DELAY_S = -0.15  # below zero because the two streams' times are estimates
CLEAR_PEAK = 9.0  # standard deviations; unrelated sounds reach about 5
REFLECTION = 0.3  # a later peak this strong, against the strongest, is an echo too
FRAME = 480
RISE = 2.0  # a room's ringing only fades, so sound that grows this much is someone else's


def echo_delay_s(played: Samples, heard: Samples) -> float | None:
    """How late `played` comes back in `heard`, which starts at the same time. None: it does not."""
    size = 1 << (max(len(played), len(heard)) + round(LONGEST_DELAY_S * RATE_HZ)).bit_length()
    cross = np.fft.rfft(heard, size) * np.conj(np.fft.rfft(played, size))
    # Keeping only the phase (GCC-PHAT) gives a sharp peak through noise and any loudspeaker's colouring.
    match = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9), size))
    delays = np.arange(round(SHORTEST_DELAY_S * RATE_HZ), round(LONGEST_DELAY_S * RATE_HZ))
    match = match[delays]
    peaks = delays[match > max(CLEAR_PEAK * np.sqrt(np.mean(match**2)), REFLECTION * match.max())]
    return float(peaks[-1] / RATE_HZ) if len(peaks) else None


def after_ringing(sound: Samples) -> Samples:
    """Drops the fading start of `sound`, up to just before it first grows louder."""
    frames = sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME)
    levels = np.sqrt(np.mean(frames**2, axis=1))
    rises = np.flatnonzero(levels > RISE * np.minimum.accumulate(levels))
    first_new_frame = rises[0] if len(rises) else len(frames)
    return sound[max(first_new_frame - 2, 0) * FRAME :]
