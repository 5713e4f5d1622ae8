"""A landmark finder."""

from collections.abc import Callable

from castlist_core.records.arrays import Floats, Image
from castlist_core.records.pictorial import PictorialStructure


def train(crops: Image, points: Floats) -> PictorialStructure:
    """`crops` is (faces, 192, 192) grey, and `points` (faces, 68, 2) as fractions of them."""
    raise NotImplementedError


def finder(model: PictorialStructure) -> Callable[[Image], Floats]:
    """From a (192, 192) grey crop to its landmarks, as fractions of it."""
    raise NotImplementedError
