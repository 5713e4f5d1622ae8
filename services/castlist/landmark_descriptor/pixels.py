"""The pixel descriptor of Everingham et al. (section 3.2)."""

import cv2
import numpy as np

from castlist_core.records.arrays import Floats, Image, Integers

SIDE = 96
NINE = np.array([(32, 44), (42, 44), (54, 44), (64, 44), (43, 60), (48, 57), (53, 60), (40, 70), (56, 70)])
"""The landmarks of the canonical face."""

# The eye centres, between the eyes, and the mouth's centre.
_PARTS = np.concatenate([NINE, NINE[[(0, 1), (2, 3), (1, 2), (7, 8)]].mean(axis=1).astype(int)])
_RADIUS = 7


def circle(step: int) -> Integers:
    """(pixels, 2) offsets from a part's centre. With a step of 1 there are 149."""
    steps = np.arange(-(_RADIUS // step), _RADIUS // step + 1) * step
    square = np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1).reshape(-1, 2)
    return square[np.hypot(*square.T) <= _RADIUS]


def canonical_face(crop: Image, found: Floats, canonical: Integers = NINE) -> Image:
    """(96, 96) grey, by the affine map that best takes points of an RGB crop to the canonical ones."""
    homogeneous = np.column_stack([canonical, np.ones(len(canonical))])
    to_crop = np.linalg.lstsq(homogeneous, found * SIDE, rcond=None)[0].T
    grey = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(grey, to_crop, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def pixel_descriptor(face: Image, offsets: Integers) -> Floats:
    """A circle round each of 13 parts, each with zero mean and unit variance, and all of unit length."""
    x, y = (_PARTS[:, None] + offsets).T
    parts = face[y, x].astype(np.float32)
    parts -= parts.mean(axis=0)
    return (parts / (parts.std(axis=0) + 1e-3)).ravel() / np.sqrt(parts.size)
