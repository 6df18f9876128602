"""Small changes to Moonshine's encoders, for children, learners of English and noisy rooms. See MODEL_CARD.md."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Of what was learnt. Less keeps more of what a model knew of other voices, and keeps the two models' mistakes apart.
SHARES = {"moonshine": 0.7, "moonshine-base": 0.35}


def adapter_file(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.npz")


def changes_to(name: str) -> dict[str, NDArray[np.float32]]:
    """What to add to the published weights, by node. Each is stored as two thin matrices for each layer."""
    with np.load(adapter_file(name)) as stored:
        factors = {key: stored[key].astype(np.float32) for key in stored}
    return {
        f"layers.{layer}/{key.removesuffix('.down')}": SHARES[name] * change
        for key in factors
        if key.endswith(".down")
        for layer, change in enumerate(factors[key] @ factors[key.replace(".down", ".up")])
    }
