"""The parts-based pixel descriptor of Everingham et al. (section 3.2): the basic pack's identity."""

from collections.abc import Sequence

import cv2
import numpy as np

from castlist.landmark_descriptor.views import View
from castlist_core.records.arrays import Floats, Image

_SIDE = 48
_RADIUS = 5  # pixels of the canonical face, whose eyes are 16 apart

# The nine landmarks on the canonical face, then the eye centres, between the eyes and the mouth's centre.
_NINE = np.array([(12, 17), (20, 17), (28, 17), (36, 17), (20, 29), (24, 27), (28, 29), (18, 35), (30, 35)])
_DERIVED = ((0, 1), (2, 3), (1, 2), (7, 8))
_FIVE = np.array([(16, 17), (32, 17), (24, 27), (18, 35), (30, 35)])

_SQUARE = np.mgrid[-_RADIUS : _RADIUS + 1, -_RADIUS : _RADIUS + 1].reshape(2, -1).T
_CIRCLE = _SQUARE[np.hypot(*_SQUARE.T) <= _RADIUS]


class Parts:
    def patch(self, crop: Image, view: View) -> Image:
        """(13, circle) grey pixels round each point, with the face's pose taken out by an affine map."""
        locked = not np.isnan(view.landmarks).any()
        found, canonical = (view.landmarks[: len(_NINE)], _NINE) if locked else (view.points, _FIVE)
        to_crop = np.linalg.lstsq(_homogeneous(canonical), found * _SIDE * 2, rcond=None)[0]
        nine = found * _SIDE * 2 if locked else _homogeneous(_NINE) @ to_crop
        centres = np.concatenate([nine, nine[np.array(_DERIVED)].mean(axis=1)])
        samples = (centres[:, None] + _CIRCLE @ to_crop[:2]).astype(np.float32)
        grey = cv2.resize(
            cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (_SIDE * 2,) * 2, interpolation=cv2.INTER_AREA
        )
        return cv2.remap(
            grey, samples[..., 0], samples[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )

    def describe(self, patches: Sequence[Image]) -> Floats:
        parts = np.array(patches, np.float32)
        parts -= parts.mean(axis=2, keepdims=True)
        parts /= parts.std(axis=2, keepdims=True) + 1e-3
        return parts.reshape(len(patches), -1)


def _homogeneous(points: Floats) -> Floats:
    return np.column_stack([points, np.ones(len(points))])
