"""How much a mouth moves."""

import numpy as np

from castlist_core.records.arrays import Floats
from castlist_core.records.faces import Landmark


def lip_gap(landmarks: Floats) -> Floats:
    """(looks,) the opening between the inner lips, in face heights; NaN where the mesh does not lock."""
    down = landmarks[:, Landmark.CHIN] - landmarks[:, Landmark.FOREHEAD]
    gap = landmarks[:, Landmark.LOWER_LIP] - landmarks[:, Landmark.UPPER_LIP]
    opening: Floats = (gap * down).sum(axis=1) / (down * down).sum(axis=1)
    return opening


def local_mean(times: Floats, changes: Floats, seconds: float) -> Floats:
    """(looks,) the mean around each look of `changes` between consecutive looks, leaving out NaN.

    It is NaN where fewer than two are known.
    """
    between = (times[1:] + times[:-1]) / 2
    near = (np.abs(times[:, None] - between) <= seconds / 2) & ~np.isnan(changes)
    count = near.sum(axis=1)
    return np.where(count >= 2, near @ np.nan_to_num(changes) / np.maximum(count, 1), np.nan)
