"""Tells a child's voice from an adult's, from what Moonshine's encoder has already worked out, and from its pitch."""

from pathlib import Path

import numpy as np

from foyer.core.inference import open_model
from foyer.core.samples import RATE_HZ, Samples
from foyer.hearing.recognisers.steered.tree import Matrix

MODEL = "age.onnx"

PITCH_WINDOW = 640
LOWEST_HZ, HIGHEST_HZ = 70, 500
PITCH_BANDS = 12
PERIODIC = 0.45


def pitch_profile(sound: Samples) -> Matrix:
    """The share of loud, voiced frames whose pitch is above each of some frequencies."""
    frames = np.pad(sound, (0, -len(sound) % PITCH_WINDOW)).reshape(-1, PITCH_WINDOW)
    frames = frames[np.argsort(-frames.var(axis=1))[: max(1, len(frames) // 2)]]
    window = np.hanning(PITCH_WINDOW).astype(np.float32)
    spectrum = np.abs(np.fft.rfft(frames * window, 2 * PITCH_WINDOW))
    spectrum[:, : 2 * PITCH_WINDOW * LOWEST_HZ // RATE_HZ] = 0
    echo = np.fft.irfft(spectrum[:, : PITCH_WINDOW // 4] ** 1.5, 2 * PITCH_WINDOW)  # the harmonics below 2 kHz
    lags = np.arange(RATE_HZ // HIGHEST_HZ, RATE_HZ // LOWEST_HZ)
    likeness = echo[:, lags] / (echo[:, :1] + 1e-12)
    pitch_hz = RATE_HZ / lags[likeness.argmax(axis=1)][likeness.max(axis=1) > PERIODIC]
    above = pitch_hz[:, None] > np.geomspace(140, 380, PITCH_BANDS)
    return np.asarray(above.sum(axis=0) / (len(pitch_hz) + 1), np.float32)


def voice_features(sound: Samples, voice: Matrix) -> Matrix:
    return np.concatenate([pitch_profile(sound), voice])


class AgeModel:
    def __init__(self, folder: Path) -> None:
        self._model = open_model(folder / MODEL)

    def chance(self, sound: Samples, voice: Matrix) -> float:
        """Of the speaker being a young child."""
        return float(self._model.run(["probabilities"], {"features": voice_features(sound, voice)[None]})[0][0, 1])
