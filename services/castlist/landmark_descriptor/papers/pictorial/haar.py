"""Haar-like features (Viola and Jones, 2001), read from integral images."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from castlist_core.records.arrays import Floats, Image, Integers
from castlist_core.records.pictorial import GRID, WINDOW

SPAN = WINDOW + 1
"""The side of a window's integral image."""
LIGHTING = 4.0
"""Cells: the Gaussian over which brightness and contrast are evened out, about the width of an eye."""
LEAST_CONTRAST = 2.0
"""Grey levels added to the contrast, so that the noise of a flat area is not blown up."""
PATTERNS = ([[1, -1]], [[1], [-1]], [[1, -2, 1]], [[1], [-2], [1]], [[1, -1], [-1, 1]])
"""The weights of a feature's equal boxes: edges, bars and a chequer."""
LARGEST_BOX = 8
"""Cells. Three such boxes fit in the window."""


def integral_image(crop: Image) -> Floats:
    """(GRID + WINDOW, GRID + WINDOW) of a grey crop, evenly lit and padded to give each cell a window."""
    cells = cv2.resize(crop, (GRID, GRID), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = cells - cv2.GaussianBlur(cells, (0, 0), LIGHTING)
    contrast = np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), LIGHTING))
    even = np.pad(detail / (contrast + LEAST_CONTRAST), WINDOW // 2)
    return np.asarray(cv2.integral(even, sdepth=cv2.CV_32F), np.float32)


def windows_in(integral: Floats, region: Integers) -> Floats:
    """(SPAN², cells) the window of each cell of a region, row by row."""
    (left, top), (right, bottom) = region
    shifted = sliding_window_view(integral, (GRID, GRID))
    return shifted[:, :, top:bottom, left:right].reshape(SPAN**2, -1)


@dataclass(frozen=True)
class Features:
    """Each is a weighted sum of nine values of a window's integral image, as `Stumps` holds it."""

    corners: Integers
    factors: Floats

    @classmethod
    def of(cls, pattern: Integers, origins: Integers, boxes: Integers) -> Self:
        """A pattern at (features, 2) top left corners, with boxes of (features, 2) width and height."""
        weights = np.diff(np.diff(np.pad(pattern, 1), axis=0), axis=1)
        rows, columns = np.indices(weights.shape).reshape(2, -1)
        x = origins[:, :1] + boxes[:, :1] * columns
        y = origins[:, 1:] + boxes[:, 1:] * rows
        unused = ((0, 0), (0, 9 - weights.size))
        factors = weights.ravel() / boxes.prod(axis=1, keepdims=True)
        return cls(np.pad(y * SPAN + x, unused), np.pad(factors, unused).astype(np.float32))

    @classmethod
    def every(cls) -> Self:
        """Every pattern, at every size and place."""
        families = []
        for pattern in map(np.array, PATTERNS):
            choices = np.indices((WINDOW, WINDOW, LARGEST_BOX, LARGEST_BOX)).reshape(4, -1).T
            origins, boxes = choices[:, :2], choices[:, 2:] + 1
            fits = (origins + boxes * pattern.shape[::-1] <= WINDOW).all(axis=1)
            families.append(cls.of(pattern, origins[fits], boxes[fits]))
        return cls(np.vstack([f.corners for f in families]), np.vstack([f.factors for f in families]))

    def __len__(self) -> int:
        return len(self.corners)

    def __getitem__(self, chosen: Integers) -> "Features":
        return Features(self.corners[chosen], self.factors[chosen])

    def matrix(self) -> csr_array:
        """(features, SPAN²) which, times windows, gives their responses."""
        used = self.factors != 0
        starts = np.concatenate([[0], used.sum(axis=1).cumsum()])
        factors = self.factors[used].astype(np.float32)
        return csr_array((factors, self.corners[used], starts), shape=(len(self), SPAN**2))


class Examples:
    """Windows in many pictures. They overlap, so they are kept as places and not as copies."""

    def __init__(self, integrals: Floats, pictures: Integers, cells: Integers) -> None:
        """`cells` is (examples, 2) x and y, and `pictures` (examples,) says in which of `integrals`."""
        self._windows = sliding_window_view(integrals, (SPAN, SPAN), axis=(1, 2))
        self._places = np.stack([pictures, cells[:, 1], cells[:, 0]])
        self._values = integrals.ravel()
        self._starts = np.ravel_multi_index(tuple(self._places), integrals.shape)
        self._width = integrals.shape[2]

    def __len__(self) -> int:
        return len(self._starts)

    def windows(self, chosen: Integers) -> Floats:
        """(SPAN², chosen)"""
        return np.ascontiguousarray(self._windows[tuple(self._places[:, chosen])].reshape(-1, SPAN**2).T)

    def responses(self, corners: Integers, factors: Floats) -> Floats:
        """(examples,) to one feature."""
        used = factors != 0
        rows, columns = np.divmod(corners[used], SPAN)
        return factors[used] @ self._values.take((rows * self._width + columns)[:, None] + self._starts)
