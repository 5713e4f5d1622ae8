"""The canonical face, to which Everingham et al. map every face by its landmarks."""

import cv2
import numpy as np

from castlist_core.records.arrays import Floats, Image, Integers

SIDE = 96
NINE = np.array([(32, 44), (42, 44), (54, 44), (64, 44), (43, 60), (48, 57), (53, 60), (40, 70), (56, 70)])
"""Its landmarks, in pixels."""


def canonical_face(grey: Image, found: Floats, canonical: Integers = NINE) -> Image:
    """(96, 96) by the affine map that best takes points, as fractions of a crop, to the canonical ones."""
    homogeneous = np.column_stack([canonical, np.ones(len(canonical))])
    to_crop = np.linalg.lstsq(homogeneous, found * SIDE, rcond=None)[0].T
    small = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(small, to_crop, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
