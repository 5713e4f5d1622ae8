"""Geometry of boxes, each x, y, width and height."""

import numpy as np

from castlist_core.records.arrays import Floats


def shared_area(box: Floats, others: Floats) -> Floats:
    """With one other box, or with each of (others, 4)."""
    sides = np.minimum(box[:2] + box[2:], others[..., :2] + others[..., 2:]) - np.maximum(
        box[:2], others[..., :2]
    )
    return np.maximum(sides[..., 0], 0) * np.maximum(sides[..., 1], 0)


def overlap(box: Floats, others: Floats) -> Floats:
    """Intersection over union, with one other box or with each of (others, 4)."""
    shared = shared_area(box, others)
    return shared / (box[2] * box[3] + others[..., 2] * others[..., 3] - shared + 1e-12)


def square_around(box: Floats, margin: float) -> Floats:
    """The square with the box's centre, and `margin` times its longer side."""
    side = margin * max(box[2], box[3])
    return np.array([box[0] + (box[2] - side) / 2, box[1] + (box[3] - side) / 2, side, side])
