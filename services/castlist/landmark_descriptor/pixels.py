"""The pixel descriptor of Everingham et al. (section 3.2)."""

import numpy as np

from castlist_core.media.canonical import NINE
from castlist_core.records.arrays import Floats, Image, Integers

# The eye centres, between the eyes, and the mouth's centre.
_PARTS = np.concatenate([NINE, NINE[[(0, 1), (2, 3), (1, 2), (7, 8)]].mean(axis=1).astype(int)])
_RADIUS = 7


def circle(step: int) -> Integers:
    """(pixels, 2) offsets from a part's centre. With a step of 1 there are 149."""
    steps = np.arange(-(_RADIUS // step), _RADIUS // step + 1) * step
    square = np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1).reshape(-1, 2)
    return square[np.hypot(*square.T) <= _RADIUS]


def pixel_descriptor(face: Image, offsets: Integers) -> Floats:
    """A circle round each of 13 parts, each with zero mean and unit variance, and all of unit length."""
    x, y = (_PARTS[:, None] + offsets).T
    parts = face[y, x].astype(np.float32)
    parts -= parts.mean(axis=0)
    return (parts / (parts.std(axis=0) + 1e-3)).ravel() / np.sqrt(parts.size)
