"""Sound for the loudspeaker, with what the agent's lips need."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Phoneme:
    symbol: str  # IPA as Piper gives it; a space or punctuation mark is a gap
    start_s: float  # from the start of its sentence
    end_s: float


@dataclass(frozen=True)
class Speech:
    """One spoken sentence."""

    text: str
    samples: NDArray[np.int16]
    rate_hz: int
    phonemes: tuple[Phoneme, ...]

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz
