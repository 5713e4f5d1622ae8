"""Speaking by Everingham et al. (section 3.4): two thresholds on the change in the mouth's region."""

from collections.abc import Sequence

import cv2
import numpy as np

from castlist.speaker_detector.lips import SIDE, small_grey
from castlist_core.methods import LipThresholdSettings
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import Landmark, Speaking

# Pixels of a crop scaled to 96, in which the face is 60 high.
_MOUTH = (16, 10)
_SEARCH = 4


def speaking_by_thresholds(
    crops: Sequence[bytes], landmarks: Floats, settings: LipThresholdSettings
) -> Speaking:
    differences = mouth_differences([small_grey(crop) for crop in crops], landmarks)
    states = np.select([differences > settings.speaking, differences < settings.silent], [1, -1])
    return Speaking(odds=np.zeros(len(crops), np.float32), states=states.astype(np.int8))


def mouth_differences(greys: Sequence[Image], landmarks: Floats) -> Floats:
    """(looks,) the least mean squared difference from the look before; NaN where either has no mouth."""
    mouths = landmarks[:, [Landmark.MOUTH_LEFT, Landmark.MOUTH_RIGHT]].mean(axis=1).clip(0, 1) * (SIDE - 1)
    searched = (_MOUTH[0] + 2 * _SEARCH, _MOUTH[1] + 2 * _SEARCH)
    differences = np.full(len(greys), np.nan)
    for look in (np.flatnonzero(~np.isnan(mouths[1:, 0] + mouths[:-1, 0])) + 1).tolist():
        mouth = cv2.getRectSubPix(greys[look], _MOUTH, mouths[look].tolist())
        region = cv2.getRectSubPix(greys[look - 1], searched, mouths[look - 1].tolist())
        differences[look] = cv2.matchTemplate(region, mouth, cv2.TM_SQDIFF).min() / mouth.size
    return differences
