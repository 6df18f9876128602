"""Prepares a question for a model. Taking out echo helps where there is some, and harms a little elsewhere."""

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from foyer.core.samples import RATE_HZ, Samples

SHORTEST_SAMPLES = RATE_HZ // 2
LEVEL_RMS = 0.05
SLOWED = 0.92

HOP = 256
# Echo is predicted from this many hops, which end a little before the present so that the voice itself is not.
PAST_HOPS, GAP_HOPS = 22, 2
PREDICTED_BINS, SAMPLED_BINS = slice(3, 160), slice(8, 104, 8)
ECHOING_DB = 0.6  # predicted, beyond what chance gives

# What cannot be predicted is turned down instead.
RINGING_AFTER_HOPS, RINGING_DECAY, RINGING_SHARE = 3, 0.81, 0.5
LEAST_GAIN = 0.25

Spectra = NDArray[np.complex64]  # by hop, then by frequency

_WINDOW = np.sqrt(np.hanning(2 * HOP + 1)[:-1]).astype(np.float32)


def best_view(sound: Samples) -> Samples:
    return levelled(without_echo(sound) if echo_db(sound) >= ECHOING_DB else sound)


def other_view(sound: Samples) -> Samples:
    """Treated the other way and a little slower, so that its mistakes differ."""
    treated = sound if echo_db(sound) >= ECHOING_DB else without_echo(sound)
    return levelled(soxr.resample(treated, RATE_HZ * SLOWED, RATE_HZ))


def levelled(sound: Samples) -> Samples:
    level = (sound - sound.mean()) * np.float32(LEVEL_RMS / max(float(sound.std()), 1e-6))
    return np.pad(level, (0, max(0, SHORTEST_SAMPLES - len(level))))


def echo_db(sound: Samples) -> float:
    """How much of the sound follows from what came before it."""
    spectra = _spectra(sound)[:, SAMPLED_BINS]
    if len(spectra) < 2 * PAST_HOPS:
        return 0.0
    left = float((np.abs(_unpredicted(spectra)) ** 2 * (weights := _weights(spectra))).sum())
    by_chance = 1 - PAST_HOPS / len(spectra)
    return 10 * float(np.log10(by_chance * (np.abs(spectra) ** 2 * weights).sum() / (left + 1e-12) + 1e-12))


def without_echo(sound: Samples) -> Samples:
    spectra = _spectra(sound)
    if len(spectra) >= 2 * PAST_HOPS:
        spectra[:, PREDICTED_BINS] = _unpredicted(spectra[:, PREDICTED_BINS])
    frames = np.fft.irfft(spectra * _ringing_gains(np.abs(spectra) ** 2)) * _WINDOW
    return np.asarray((frames[:-1, HOP:] + frames[1:, :HOP]).ravel()[: len(sound)], np.float32)


def _spectra(sound: Samples) -> Spectra:
    padded = np.pad(sound - sound.mean(), (HOP, HOP + -len(sound) % HOP))
    return np.fft.rfft(sliding_window_view(padded, 2 * HOP)[::HOP] * _WINDOW).astype(np.complex64)


def _weights(spectra: Spectra) -> NDArray[np.float32]:
    """Quiet moments count as much as loud ones, since they are where the echo is plainest."""
    power = np.abs(spectra) ** 2
    power[1:-1] = (power[:-2] + 2 * power[1:-1] + power[2:]) / 4
    return np.asarray(1 / np.maximum(power, 1e-3 * power.mean(axis=0) + 1e-12), np.float32)


def _unpredicted(spectra: Spectra) -> Spectra:
    """One round of weighted prediction error (Nakatani et al. 2010), at each frequency."""
    now = spectra.T[:, :, None]
    padded = np.pad(spectra.T, ((0, 0), (PAST_HOPS + GAP_HOPS - 1, 0)))
    past = np.ascontiguousarray(sliding_window_view(padded, PAST_HOPS, axis=1)[:, : len(spectra)])
    weighted = (past.conj() * _weights(spectra).T[:, :, None]).mT
    products = weighted @ past
    damping = 1e-3 * np.trace(products, axis1=1, axis2=2).real / PAST_HOPS + 1e-9
    filters = np.linalg.solve(products + np.eye(PAST_HOPS, dtype=np.float32) * damping[:, None, None], weighted @ now)
    return np.asarray((now - past @ filters)[:, :, 0].T, np.complex64)


def _ringing_gains(power: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each frequency, by as much as the room would still be ringing with it."""
    ringing = np.zeros_like(power)
    for hop in range(RINGING_AFTER_HOPS, len(power)):
        ringing[hop] = RINGING_DECAY * ringing[hop - 1] + power[hop - RINGING_AFTER_HOPS]
    power[1:] = 0.75 * power[1:] + 0.25 * power[:-1]
    kept = 1 - RINGING_SHARE * (1 - RINGING_DECAY) * ringing / (power + 1e-12)
    return np.asarray(np.sqrt(np.maximum(kept, LEAST_GAIN**2)), np.float32)
