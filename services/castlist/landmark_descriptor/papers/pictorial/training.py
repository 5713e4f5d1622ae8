"""From labelled faces to a pictorial structure: their variants, each part's examples, the least score."""

from dataclasses import dataclass, field
from itertools import cycle, product

import cv2
import numpy as np

from castlist.landmark_descriptor.papers.pictorial.boosting import BoostingSettings, boost
from castlist.landmark_descriptor.papers.pictorial.haar import Examples, integral_image
from castlist.landmark_descriptor.papers.pictorial.search import FaceSearch
from castlist.landmark_descriptor.papers.pictorial.trees import fit_mixture
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.pictorial import GRID, Part, PictorialStructure

MIRRORED = [3, 2, 1, 0, 6, 5, 4, 8, 7]
"""The Landmark that each becomes in a mirror."""
BAG = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
"""The four cells round a label, from the one above it and to its left."""


@dataclass(frozen=True)
class TrainingSettings:
    variants: int = 4000
    """Jittered pictures to learn from, however many faces there are. It bounds time and memory."""
    turn: float = 8.0
    """Degrees. This and the next two are standard deviations of the jitter: a head's and a detector's."""
    zoom: float = 0.07
    """Log of the scale."""
    shift: float = 0.015
    """Share of the crop."""
    negatives: int = 24
    """For each point in each variant: half from all of its region, and half from near the label."""
    near: float = 4.0
    """Cells: the standard deviation of those near it, which teach precision."""
    clearance: float = 2.0
    """Cells from the label within which a window is not wrong."""
    outliers: float = 0.002
    """Share of a point's labels left outside each side of its region, so that a wild one costs no time."""
    trees: int = 3
    """As in the paper: about frontal, facing left and facing right."""
    trials: int = 200
    """Pictures on which the least score is set."""
    rejected: float = 0.8
    """Share of false detections to reject. Past it, hard faces go too, and they are the commoner."""
    lost: float = 0.01
    """Share of the training faces that may be rejected for that."""
    boosting: BoostingSettings = field(default_factory=BoostingSettings)


def learn(crops: Image, points: Floats, settings: TrainingSettings) -> PictorialStructure:
    """`crops` is (faces, side, side) grey, and `points` (faces, Landmark, 2) as fractions of them."""
    rng = np.random.default_rng(0)
    faces = np.resize(rng.permutation(len(crops)), settings.variants)
    integrals, labels = [], []
    for face in faces:
        picture, moved = _variant(crops[face], points[face], settings, rng)
        integrals.append(integral_image(picture))
        labels.append(moved * GRID - 0.5)
    stacked, shapes = np.stack(integrals), np.stack(labels)
    parts = tuple(_learn_part(stacked, cells, settings, rng) for cells in shapes.swapaxes(0, 1))
    trees = fit_mixture(shapes, settings.trees)
    search = FaceSearch(parts, trees)
    least_score = _least_score(search, crops[faces[: settings.trials]], settings)
    return PictorialStructure(parts=parts, trees=trees, least_score=least_score)


def _variant(
    crop: Image, points: Floats, settings: TrainingSettings, rng: np.random.Generator
) -> tuple[Image, Floats]:
    """The face a little turned, scaled and moved, and half of the time mirrored."""
    side = len(crop)
    turn, zoom = rng.normal(0, settings.turn), np.exp(rng.normal(0, settings.zoom))
    warp = cv2.getRotationMatrix2D(((side - 1) / 2, (side - 1) / 2), turn, zoom)
    warp[:, 2] = warp[:, 2] + rng.normal(0, settings.shift * side, 2)
    picture = cv2.warpAffine(crop, warp, (side, side), borderMode=cv2.BORDER_REPLICATE)
    moved = ((points * side - 0.5) @ warp[:, :2].T + warp[:, 2] + 0.5) / side
    if rng.random() < 0.5:
        return picture, moved
    return cv2.flip(picture, 1), moved[MIRRORED] * [-1, 1] + [1, 0]


def _learn_part(
    integrals: Floats, labels: Floats, settings: TrainingSettings, rng: np.random.Generator
) -> Part:
    """`labels` is (variants, 2) cells."""
    labels = labels.clip(0, GRID - 2)[:, None]
    low, high = np.quantile(labels, [settings.outliers, 1 - settings.outliers], axis=(0, 1)).astype(int)
    region = np.array([low, high + 2])
    each = (len(labels), settings.negatives // 2, 2)
    near = np.rint(rng.normal(labels, settings.near, each)).astype(int).clip(0, GRID - 1)
    cells = np.hstack([labels.astype(int) + BAG, near, rng.integers(region[0], region[1], each)])
    kept = np.linalg.norm(cells - labels, axis=2) > settings.clearance
    kept[:, : len(BAG)] = True
    pictures, slots = np.nonzero(kept)
    bags = np.flatnonzero(slots < len(BAG)).reshape(-1, len(BAG))
    classifier = boost(Examples(integrals, pictures, cells[kept]), bags, settings.boosting, rng)
    return Part(classifier=classifier, region=region)


def _least_score(search: FaceSearch, crops: Image, settings: TrainingSettings) -> float:
    """The corners of the crops, which hold walls, hair and shoulders, stand in for false detections.

    They set the score because faces score higher for having been trained on; the faces only cap it.
    """
    third = crops.shape[1] // 3
    ends = (slice(None, third), slice(-third, None))
    corners = [
        cv2.resize(crop[rows, columns], crop.shape)
        for crop, (rows, columns) in zip(crops, cycle(product(ends, ends)))
    ]
    false = np.quantile([search.best(corner).score for corner in corners], settings.rejected)
    true = np.quantile([search.best(crop).score for crop in crops], settings.lost)
    return float(min(false, true))
