"""Silero's voice detector, a frame at a time."""

import numpy as np

from foyer.core.inference import Session
from foyer.core.samples import RATE_HZ, Samples

FRAME_SAMPLES = 512
FRAME_S = FRAME_SAMPLES / RATE_HZ
OVERLAP_SAMPLES = 64


class VoiceDetector:
    """Remembers what it has heard, so each turn has its own."""

    def __init__(self, model: Session) -> None:
        self._model = model
        self._state = np.zeros((2, 1, 128), np.float32)
        self._overlap = np.zeros(OVERLAP_SAMPLES, np.float32)

    def __call__(self, frame: Samples) -> float:
        """The probability that this frame is speech."""
        inputs = {"input": np.concatenate([self._overlap, frame])[None], "state": self._state, "sr": np.array(RATE_HZ)}
        probability, self._state = self._model.run(None, inputs)
        self._overlap = frame[-OVERLAP_SAMPLES:]
        return float(probability[0, 0])
