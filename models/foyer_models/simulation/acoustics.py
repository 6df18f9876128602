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


def clatter(length: int, chooser: np.random.Generator) -> Samples:
    """Knocks and ringing, over a hiss."""
    from scipy.signal import lfilter

    sound = chooser.uniform(0.02, 0.3) * lfilter([1], [1, -chooser.uniform(0, 0.9)], chooser.standard_normal(length))
    for start in chooser.integers(length, size=1 + chooser.poisson(3 * length / RATE_HZ)):
        seconds = np.arange(min(length - start, RATE_HZ // 2)) / RATE_HZ
        ringing = np.sin(2 * np.pi * np.outer(chooser.uniform(300, 7000, 3), seconds)).sum(axis=0)
        knock = chooser.random() * ringing + chooser.random() * chooser.standard_normal(len(seconds))
        sound[start : start + len(seconds)] += knock * np.exp(-seconds / chooser.uniform(0.005, 0.12))
    return np.asarray(sound, np.float32)


def elsewhere(
    sound: Samples, talk: Samples, chooser: np.random.Generator, *, longest_echo_s: float, above_db: tuple[float, float]
) -> Samples:
    """As if it had been said in some room, to some microphone, over that talk or a clatter."""
    if chooser.random() < 0.6:
        sound = convolve(sound, room(chooser.uniform(0.15, longest_echo_s), chooser.uniform(-6, 10), chooser))[
            : len(sound)
        ]
    length = 1 << (len(sound) - 1).bit_length()
    spectrum = np.fft.rfft(sound, length)
    colour_db = np.interp(np.linspace(0, 1, len(spectrum)) ** 0.5, np.linspace(0, 1, 10), chooser.normal(0, 6, 10))
    sound = np.fft.irfft(spectrum * 10 ** (colour_db / 20), length)[: len(sound)].astype(np.float32)
    noise = talk if chooser.random() < 0.5 else clatter(len(sound), chooser)
    return mix(sound, noise, chooser.uniform(*above_db), chooser)
