"""Joins two models' probabilities of one thing."""

import numpy as np
from numpy.typing import NDArray


def between(one: NDArray[np.float32], other: NDArray[np.float32], share: float = 0.5) -> NDArray[np.float32]:
    """Their mean in log odds, of which `other` has this share."""
    both = np.clip([one, other], 1e-4, 1 - 1e-4)
    odds = np.exp(np.dot([1 - share, share], np.log(both / (1 - both))))
    chances: NDArray[np.float32] = (odds / (1 + odds)).astype(np.float32)
    return chances
