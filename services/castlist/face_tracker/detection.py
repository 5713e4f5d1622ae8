"""What a face detector is to the tracker."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from castlist_core.media.boxes import shared_area
from castlist_core.media.picture import Picture
from castlist_core.records.arrays import Floats

_SAME_FACE = 0.55  # of the smaller box, inside the other


@dataclass(frozen=True, eq=False)
class Detection:
    box: Floats
    """(4,) displayed pixels."""
    points: Floats
    """(5, 2) eyes, nose and mouth corners, the viewer's left first, in displayed pixels."""
    score: float


class Pass(Enum):
    """How closely a detector looks."""

    QUICK = auto()
    """For under half the cost, it finds only faces of about twice the usual size."""
    USUAL = auto()
    FINE = auto()
    """For several times the cost, it finds faces of about half that size."""


class FaceDetector(Protocol):
    small_face: float
    """Of the picture's longer side. The usual pass may well miss a face under this."""

    def detect(self, picture: Picture, min_score: float, kind: Pass) -> list[Detection]: ...


def strongest(detections: Sequence[Detection]) -> list[Detection]:
    """One detection for each face."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda detection: -detection.score):
        if all(not _same_face(detection.box, other.box) for other in kept):
            kept.append(detection)
    return kept


def _same_face(a: Floats, b: Floats) -> bool:
    return bool(shared_area(a, b) > _SAME_FACE * min(a[2] * a[3], b[2] * b[3]))
