"""The basic pack's identity: the parts-based pixel descriptor of Everingham et al. (section 3.2).

Beside each part's pixels stand its gradients, as SIFT, which is the descriptor of Marter et al.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from castlist.landmark_descriptor.views import View
from castlist_core.records.arrays import Floats, Image
from castlist_core.settings import ViewSettings

_SIDE = 96

# On the canonical face: the nine landmarks, and the detector's five points.
_NINE = np.array([(32, 44), (42, 44), (54, 44), (64, 44), (43, 60), (48, 57), (53, 60), (40, 70), (56, 70)])
_FIVE = np.array([(37, 44), (59, 44), (48, 57), (40, 70), (56, 70)])
_MIRRORED_NINE, _MIRRORED_FIVE = [3, 2, 1, 0, 6, 5, 4, 8, 7], [1, 0, 2, 4, 3]

# The eye centres, between the eyes, and the mouth's centre.
_PARTS = np.concatenate([_NINE, _NINE[[(0, 1), (2, 3), (1, 2), (7, 8)]].mean(axis=1).astype(int)])
_SQUARE = np.mgrid[-6:7:2, -6:7:2].reshape(2, -1).T
_CIRCLE = _SQUARE[np.hypot(*_SQUARE.T) <= 7]
_GRADIENTS = [
    cv2.KeyPoint(x, y, 3.5, 0) for x, y in [*_FIVE.tolist(), (48, 44), (48, 70), (48, 28), (48, 80)]
]


class Parts:
    def __init__(self, views: ViewSettings) -> None:
        self.views = views
        self._sift = cv2.SIFT.create()

    def patch(self, crop: Image, view: View) -> Image:
        """(96, 96) the grey face, mapped to the canonical one, and mirrored so that all look the same way."""
        locked = not np.isnan(view.landmarks).any()
        found, canonical = (view.landmarks, _NINE) if locked else (view.points, _FIVE)
        if view.points[2, 0] < view.points[:2, 0].mean():
            found = found[_MIRRORED_NINE if locked else _MIRRORED_FIVE]
        homogeneous = np.column_stack([canonical, np.ones(len(canonical))])
        to_crop = np.linalg.lstsq(homogeneous, found * _SIDE, rcond=None)[0].T
        grey = cv2.resize(
            cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(grey, to_crop, (_SIDE, _SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def describe(self, patches: Sequence[Image]) -> Floats:
        return np.array(
            [np.concatenate([_pixels(face), self._gradients(face)]) for face in patches], np.float32
        )

    def _gradients(self, face: Image) -> Floats:
        roots = np.sqrt(self._sift.compute(face, _GRADIENTS)[1]).ravel()
        return 2 * roots / (np.linalg.norm(roots) + 1e-6)  # they vary half as much as the pixels


def _pixels(face: Image) -> Floats:
    """A circle round each part, each with zero mean and unit variance, and all of unit length."""
    x, y = (_PARTS[:, None] + _CIRCLE).T
    parts = face[y, x].astype(np.float32)
    parts -= parts.mean(axis=0)
    return (parts / (parts.std(axis=0) + 1e-3)).ravel() / np.sqrt(parts.size)
