"""KLT points, which carry a face from one look to the next (Everingham et al., section 3.1)."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from castlist_core.media.boxes import overlap, square_around
from castlist_core.media.picture import Picture
from castlist_core.records.arrays import Floats

_GRID = np.stack(np.meshgrid(*[np.linspace(0.2, 0.8, 4)] * 2), axis=-1).reshape(-1, 2)
_PATCH = 80  # pixels. Points are followed in a patch, so a face costs the same at any size.
_REACH = 2.5  # the patch's side, in faces
_MAX_ERROR = 25.0  # mean difference of a point's two windows, in levels
_MIN_POINTS = 4


@dataclass(frozen=True)
class Points:
    """Points that were set on a detected face, and the box that moves with them."""

    box: Floats
    positions: Floats
    """(points, 2) displayed pixels."""

    @classmethod
    def on(cls, box: Floats) -> Self:
        return cls(box, box[:2] + _GRID * box[2:])

    def follow(self, before: Picture, after: Picture) -> "Points | None":
        """Where they are in the next picture, or None if too many are lost."""
        region = square_around(self.box, _REACH)
        scale = _PATCH / region[2]
        start = ((self.positions - region[:2]) * scale).astype(np.float32)
        patches = before.grey(region, _PATCH, _PATCH), after.grey(region, _PATCH, _PATCH)
        end, found, error = cv2.calcOpticalFlowPyrLK(
            *patches, start, start.copy(), winSize=(9, 9), maxLevel=2, minEigThreshold=1e-5
        )
        kept = (found.ravel() == 1) & (error.ravel() < _MAX_ERROR)
        if kept.sum() < _MIN_POINTS:
            return None
        moves = (end - start)[kept] / scale
        shift = np.sort(moves, axis=0)[len(moves) // 2]
        return Points(np.concatenate([self.box[:2] + shift, self.box[2:]]), self.positions[kept] + moves)

    def agreement(self, box: Floats) -> float:
        """From 0 to 1: the share of the points that pass through a box, if it is of the face's size."""
        inside = ((self.positions >= box[:2]) & (self.positions <= box[:2] + box[2:])).all(axis=1)
        return float(np.sqrt(inside.mean() * overlap(self.box, box)))
