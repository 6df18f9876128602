"""Makes clean speech sound as it would in a noisy room, with nothing but made-up noise and echo."""

from collections.abc import Sequence

import numpy as np

from foyer.core.samples import RATE_HZ, Samples

LOUDNESS_FRAME = 2048


def peak_energy(sound: Samples) -> float:
    frames = np.pad(sound, (0, -len(sound) % LOUDNESS_FRAME)).reshape(-1, LOUDNESS_FRAME)
    return float((frames**2).sum(axis=1).max()) + 1e-12


def mix(speech: Samples, noise: Samples, above_db: float, chooser: np.random.Generator) -> Samples:
    """Adds a random cut of the noise, with its loudest frame `above_db` below the speech's; the peak becomes 0.5."""
    cut = noise.take(np.arange(len(speech)) + chooser.integers(max(1, len(noise) - len(speech))), mode="wrap")
    mixed = speech + cut * (peak_energy(speech) / peak_energy(cut) / 10 ** (above_db / 10)) ** 0.5
    return np.asarray(0.5 * mixed / max(np.abs(mixed).max(), 1e-9), np.float32)


def convolve(speech: Samples, response: Samples) -> Samples:
    from scipy.signal import fftconvolve  # slow to import, and `foyer bench` would count its memory

    echoed = fftconvolve(speech, response)
    return np.asarray(0.5 * echoed / max(np.abs(echoed).max(), 1e-9), np.float32)


def room(seconds: float, direct_db: float, chooser: np.random.Generator) -> Samples:
    """An impulse response that dies away by 60 dB in that time."""
    tail = chooser.standard_normal(int(seconds * RATE_HZ)) * np.logspace(0, -3, int(seconds * RATE_HZ))
    tail[0] = np.linalg.norm(tail) * 10 ** (direct_db / 20)
    return tail.astype(np.float32)


def hubbub(voices: Sequence[Samples], seconds: float, chooser: np.random.Generator) -> Samples:
    """Many people talking at once, over a hum."""
    from scipy.signal import lfilter

    length = int(seconds * RATE_HZ)
    talk = sum(
        np.resize(np.concatenate([voices[i] for i in chooser.permutation(len(voices))[:20]]), length) for _ in range(6)
    )
    hum = lfilter([1], [1, -chooser.uniform(0.5, 0.98)], chooser.standard_normal(length))
    return np.asarray(talk / (np.std(talk) + 1e-9) + chooser.uniform(0.3, 1.5) * hum / hum.std(), np.float32)
