"""Choosing the looks by which a track is recognised."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import numpy as np

from castlist_core.records.arrays import Floats
from castlist_core.records.faces import Track, TrackCrops, five_points
from castlist_core.settings import ViewSettings

_FULL_PIXELS = 80.0  # a larger face is no easier to recognise
# Where the mesh does not lock, the detector's score is the best guide to a view's worth.
_SCORES, _UNLOCKED_QUALITY = (0.76, 0.83, 0.9), (0.08, 0.3, 0.45)


@dataclass(frozen=True)
class View:
    look: int
    points: Floats
    """(5, 2) eyes, nose and mouth corners, as fractions of the crop."""
    landmarks: Floats
    """(Landmark, 2), or NaN."""
    quality: float


@dataclass(frozen=True)
class Described:
    look: int
    face: Floats
    """(dimensions,) of unit length."""
    quality: float


def views_of(track: Track, crops: TrackCrops, landmarks: Floats) -> list[View]:
    """One for each detection."""
    locked = ~np.isnan(landmarks[:, 0, 0])
    points = five_points(landmarks, crops)
    size = np.minimum(crops.pixels / _FULL_PIXELS, 1)
    worth = np.where(
        locked, track.scores * _frontality(points), np.interp(track.scores, _SCORES, _UNLOCKED_QUALITY)
    )
    looks = np.flatnonzero(track.scores).tolist()
    return [View(look, points[look], landmarks[look], float(worth[look] * size[look])) for look in looks]


def best_views(times: Floats, views: Sequence[View], settings: ViewSettings) -> list[View]:
    """The best of each stretch of a track, so that they differ. The first and the last stretch come first."""
    wanted = (times[-1] - times[0]) / settings.seconds_per_view
    count = int(np.clip(round(wanted), settings.min_views, settings.max_views))
    stretches = groupby(views, lambda view: view.look * count // len(times))
    least = settings.min_share * max(view.quality for view in views)
    best = [view for _, own in stretches if (view := max(own, key=attrgetter("quality"))).quality >= least]
    chosen = [best.pop(end) for end in (0, -1) if best]
    for view in sorted(best, key=attrgetter("quality"), reverse=True):
        if sum(own.quality for own in chosen) < settings.enough:
            chosen.append(view)
    return sorted(chosen, key=attrgetter("look"))


def _frontality(points: Floats) -> Floats:
    """(looks,) near 1 facing the camera, and less from the side: as a head turns, its eyes draw together."""
    across = np.linalg.norm(points[:, 1] - points[:, 0], axis=1)
    down = np.linalg.norm(points[:, 3:].mean(axis=1) - points[:, :2].mean(axis=1), axis=1)
    frontality: Floats = (across / (0.87 * down + 1e-6)).clip(0.55, 1)
    return frontality
