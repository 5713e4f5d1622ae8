"""Speaking by Everingham et al. (section 3.4): two thresholds on the change in the mouth's region."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from castlist_core.media.canonical import canonical_face
from castlist_core.media.jpeg import from_jpeg
from castlist_core.methods import LipThresholdSettings
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import Speaking

# On the canonical face, where the change in a detection's size from frame to frame does not show.
_MOUTH = np.s_[66:75, 43:54]
_SEARCHED = np.s_[62:79, 39:58]


def speaking_by_thresholds(
    crops: Sequence[bytes], landmarks: Floats, settings: LipThresholdSettings
) -> Speaking:
    faces = [
        None if np.isnan(points).any() else canonical_face(from_jpeg(crop, cv2.IMREAD_GRAYSCALE), points)
        for crop, points in zip(crops, landmarks, strict=True)
    ]
    differences = np.array([np.nan, *(mouth_difference(*pair) for pair in pairwise(faces))])
    states = np.select([differences > settings.speaking, differences < settings.silent], [1, -1])
    return Speaking(odds=np.zeros(len(crops), np.float32), states=states.astype(np.int8))


def mouth_difference(before: Image | None, after: Image | None) -> float:
    """The least mean squared difference over a small search; NaN unless both faces are known."""
    if before is None or after is None:
        return np.nan
    return (
        float(cv2.matchTemplate(before[_SEARCHED], after[_MOUTH], cv2.TM_SQDIFF).min()) / after[_MOUTH].size
    )
