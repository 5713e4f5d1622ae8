"""SIFT at landmarks (Marter et al.)."""

from castlist_core.records.arrays import Floats, Image


def sift_at(crop: Image, points: Floats) -> Image:
    """(points, 128) bytes, from a (192, 192) grey crop and points that are fractions of it."""
    raise NotImplementedError
