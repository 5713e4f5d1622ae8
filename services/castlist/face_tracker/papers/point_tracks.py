"""KLT points through a whole shot, with no regard to faces (Everingham et al., section 3.1)."""

import cv2
import numpy as np

from castlist_core.media.picture import Picture, even
from castlist_core.records.arrays import Floats, Image, Integers

_SIDE = 480  # pixels along the picture's longer side
_SPACING = 6  # pixels between points, which puts a dozen on a face of a twelfth of the picture's height
_MIN_CORNERNESS = 1e-4  # of the picture's best corner; a face in shadow has only faint ones
_MAX_ERROR = 12.0  # mean difference of a point's two windows, in levels
_REPLACE_EVERY = 5  # frames


class PointTracks:
    def __init__(self) -> None:
        self._grey: Image | None = None
        self._scale = 1.0
        self._frames = self._started = 0
        self._numbers: Integers = np.zeros(0, int)
        self._positions: Floats = np.zeros((0, 2), np.float32)

    def advance(self, picture: Picture) -> None:
        """Follow the points into the next frame, and replace those that are lost."""
        self._scale = _SIDE / max(picture.width, picture.height)
        whole = np.array([0.0, 0.0, picture.width, picture.height])
        grey = picture.grey(whole, even(picture.width * self._scale), even(picture.height * self._scale))
        if self._grey is not None and len(self._positions):
            moved, found, error = cv2.calcOpticalFlowPyrLK(
                self._grey, grey, self._positions, self._positions.copy(), winSize=(7, 7), maxLevel=2
            )
            kept = (found.ravel() == 1) & (error.ravel() < _MAX_ERROR)
            self._numbers, self._positions = self._numbers[kept], moved[kept]
        if self._frames % _REPLACE_EVERY == 0:
            self._replace(grey)
        self._grey, self._frames = grey, self._frames + 1

    def through(self, box: Floats) -> Integers:
        """The numbers of the points that are now in a box of displayed pixels."""
        low, high = box[:2] * self._scale, (box[:2] + box[2:]) * self._scale
        return self._numbers[((self._positions >= low) & (self._positions <= high)).all(axis=1)]

    def _replace(self, grey: Image) -> None:
        free = np.full_like(grey, 255)
        x, y = self._positions.clip(0, np.array(grey.shape[::-1]) - 1).astype(int).T
        free[y, x] = 0
        free = cv2.erode(free, np.ones((2 * _SPACING - 1,) * 2, np.uint8))
        corners = cv2.goodFeaturesToTrack(grey, 0, _MIN_CORNERNESS, _SPACING, mask=free)
        if corners is not None:
            self._numbers = np.concatenate([self._numbers, self._started + np.arange(len(corners))])
            self._positions = np.concatenate([self._positions, corners.reshape(-1, 2)])
            self._started += len(corners)
