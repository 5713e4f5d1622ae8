"""Geometry of boxes, each x, y, width and height."""

import numpy as np

from castlist_core.records.arrays import Floats


def shared_area(a: Floats, b: Floats) -> float:
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return float(max(width, 0) * max(height, 0))


def overlap(a: Floats, b: Floats) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return float(shared / (a[2] * a[3] + b[2] * b[3] - shared + 1e-12))


def overlaps(box: Floats, others: Floats) -> Floats:
    """(others,) the same, for one box against many."""
    sides = np.minimum(box[:2] + box[2:], others[:, :2] + others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    shared = sides.clip(min=0).prod(axis=1)
    ratios: Floats = shared / (box[2:].prod() + others[:, 2:].prod(axis=1) - shared + 1e-12)
    return ratios


def square_around(box: Floats, margin: float) -> Floats:
    """The square with the box's centre, and `margin` times its longer side."""
    side = margin * max(box[2], box[3])
    return np.array([box[0] + (box[2] - side) / 2, box[1] + (box[3] - side) / 2, side, side])
