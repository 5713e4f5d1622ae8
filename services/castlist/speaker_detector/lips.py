"""How much a mouth changes from look to look, beside how much the nose does."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from castlist_core.media.jpeg import from_jpeg
from castlist_core.records.arrays import Floats, Image

# Pixels of a crop scaled to 96, in which the face is 60 high.
_SIDE = 96
_MOUTH = (10, 10)
_NOSE = (22, 16)
_SEARCH = 5
_DROP = np.array([0, 1])  # a mouth opens downwards


@dataclass(frozen=True)
class LipMotion:
    """Each is (looks - 1,): one minus the best correlation of a patch with the next look."""

    mouth: Floats
    nose: Floats


def lip_motion(times: Floats, crops: Sequence[bytes], points: Floats) -> LipMotion:
    """`points` is (looks, 5, 2): eyes, nose and mouth corners where they are known, and NaN between."""
    greys = [_grey(crop) for crop in crops]
    mouths = _filled(times, points[:, 3:].mean(axis=1))
    noses = _filled(times, (points[:, :2].mean(axis=1) + points[:, 2]) / 2)
    return LipMotion(mouth=_changes(greys, mouths, _MOUTH), nose=_changes(greys, noses, _NOSE))


def _grey(crop: bytes) -> Image:
    return cv2.resize(from_jpeg(crop, cv2.IMREAD_GRAYSCALE), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


def _filled(times: Floats, places: Floats) -> Floats:
    known = ~np.isnan(places[:, 0])
    return np.column_stack([np.interp(times, times[known], axis) for axis in places[known].T]) * _SIDE + _DROP


def _changes(greys: Sequence[Image], centres: Floats, size: tuple[int, int]) -> Floats:
    searched = (size[0] + 2 * _SEARCH, size[1] + 2 * _SEARCH)
    changes = []
    for (before, here), (after, there) in pairwise(
        zip(greys, centres.clip(0, _SIDE - 1).tolist(), strict=True)
    ):
        patch, region = cv2.getRectSubPix(before, size, here), cv2.getRectSubPix(after, searched, there)
        changes.append(1 - cv2.matchTemplate(region, patch, cv2.TM_CCOEFF_NORMED).max())
    return np.array(changes).clip(min=0)
