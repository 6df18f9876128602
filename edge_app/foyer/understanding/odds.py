"""Joins two models' probabilities of one thing."""

import numpy as np
from numpy.typing import NDArray


def between(one: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    """Their mean, in log odds."""
    both = np.clip([one, other], 1e-4, 1 - 1e-4)
    odds = np.sqrt((both / (1 - both)).prod(axis=0))
    chances: NDArray[np.float32] = (odds / (1 + odds)).astype(np.float32)
    return chances
