"""Faces with known landmarks, and how well a finder does on them."""

import heapq
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from castlist.landmark_descriptor.finder import nine
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import NINE_OF_68, Landmark

MIN_FACES = 30
MAX_FACES = 6000
"""Marter et al. had 5,691. Time and memory grow with the number."""

_OUTER_EYE_CORNERS = [NINE_OF_68[Landmark.LEFT_EYE_OUTER], NINE_OF_68[Landmark.RIGHT_EYE_OUTER]]

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class LabelledFace:
    crop: Image
    """(192, 192) grey, cut as the tracker cuts it."""
    points: Floats
    """(68, 2) fractions of the crop."""


@dataclass(frozen=True)
class Accuracy:
    """An error is the mean distance from the true points, over that between the outer eye corners."""

    faces: int
    rejected: int
    error: float
    """Over the faces that the finder did not reject; NaN if there are none."""
    mean_shape_error: float
    """Of always answering with the training faces' mean, over the same faces and points."""


def at_most(limit: int, items: Iterable[T]) -> list[T]:
    """A fair sample that is the same on every run, in order. Only `limit` items are held at a time."""
    lots = random.Random(0)
    drawn = heapq.nsmallest(limit, enumerate(items), key=lambda _: lots.random())
    return [item for _, item in sorted(drawn)]


def between_eyes(points: Floats) -> float:
    """The distance between the outer eye corners of (68, 2) points."""
    left, right = points[_OUTER_EYE_CORNERS]
    return float(np.linalg.norm(right - left))


def accuracy(
    find: Callable[[Image], Floats], trained_on: Sequence[LabelledFace], faces: Sequence[LabelledFace]
) -> Accuracy:
    mean_shape = np.mean([face.points for face in trained_on], axis=0)
    errors = [
        (_error(found, face), _error(nine(mean_shape) if len(found) == len(Landmark) else mean_shape, face))
        for face in faces
        if not np.isnan(found := find(face.crop)).any()
    ]
    error, mean_shape_error = np.mean(errors, axis=0) if errors else (np.nan, np.nan)
    return Accuracy(len(faces), len(faces) - len(errors), float(error), float(mean_shape_error))


def _error(found: Floats, face: LabelledFace) -> float:
    truth = nine(face.points) if len(found) == len(Landmark) else face.points
    return float(np.linalg.norm(found - truth, axis=1).mean() / between_eyes(face.points))
