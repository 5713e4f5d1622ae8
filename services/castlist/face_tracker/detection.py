"""What a face detector is to the tracker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from castlist_core.media.boxes import overlap
from castlist_core.media.picture import Picture
from castlist_core.records.arrays import Floats

_SAME_FACE = 0.3  # overlap


@dataclass(frozen=True)
class Detection:
    box: Floats
    """(4,) displayed pixels."""
    points: Floats
    """(5, 2) eyes, nose and mouth corners, the viewer's left first, in displayed pixels."""
    score: float


class FaceDetector(Protocol):
    def detect(self, picture: Picture, min_score: float, *, fine: bool) -> list[Detection]:
        """A fine pass finds faces of half the size, for about four times the cost."""


def strongest(detections: Sequence[Detection]) -> list[Detection]:
    """One detection for each face."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda detection: -detection.score):
        if all(overlap(detection.box, other.box) < _SAME_FACE for other in kept):
            kept.append(detection)
    return kept
