"""Keeps the change that tuning made to an encoder in a few megabytes: each matrix's strongest directions, in int8."""

from pathlib import Path

import numpy as np
from sklearn.utils.extmath import randomized_svd

from foyer_models.classifiers.encoder.export import Layer
from foyer_models.graph import Weights

RANK = 44
SHARE = 0.8  # of the change; less than all of it keeps more of what the encoder knew of other subjects


def write_adapter(
    published: list[Layer], tuned: list[Layer], path: Path, share: float = SHARE, **whole: Weights
) -> None:
    stored = {name: matrix.astype(np.float16) for name, matrix in whole.items()}
    for name in published[0]:
        changes = [share * (new[name] - old[name]) for old, new in zip(published, tuned, strict=True)]
        if changes[0].ndim == 1:
            stored[name] = np.array(changes, np.float16)
            continue
        left, strengths, right = map(
            np.array, zip(*(randomized_svd(one, RANK, random_state=0) for one in changes), strict=True)
        )
        left_steps, right_steps = np.abs(left).max(axis=1) / 127, np.abs(right).max(axis=2) / 127
        stored[f"{name}.left"] = np.round(left / left_steps[:, None, :]).astype(np.int8)
        stored[f"{name}.right"] = np.round(right / right_steps[:, :, None]).astype(np.int8)
        stored[f"{name}.scales"] = (strengths * left_steps * right_steps).astype(np.float32)
    np.savez_compressed(path, allow_pickle=False, **stored)
