"""SIFT at landmarks (Marter et al.)."""

import cv2
import numpy as np

from castlist_core.records.arrays import Floats, Image
from castlist_core.settings import PICTURE

_PATCH = 0.1 / PICTURE.tracker.crop_margin  # a tenth of the face, as a fraction of the crop
_PATCH_PER_SIZE = 6  # OpenCV's descriptor is 4 cells wide, each 1.5 times the keypoint's size


def sift_at(crop: Image, points: Floats) -> Image:
    """(points, 128) bytes, from a (192, 192) grey crop and points that are fractions of it.

    The patches are upright. Most of a call goes on smoothing the crop, so ask for all its points at once.
    """
    size = _PATCH * len(crop) / _PATCH_PER_SIZE
    centres = points.clip(0, 1) * len(crop) - 0.5  # OpenCV counts from the first pixel's centre
    keypoints = [cv2.KeyPoint(x, y, size, 0) for x, y in centres.tolist()]
    return cv2.SIFT.create().compute(crop, keypoints)[1].astype(np.uint8)
