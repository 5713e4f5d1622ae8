"""Choosing the looks by which a track is recognised."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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


def best_views(track: Track, crops: TrackCrops, landmarks: Floats, settings: ViewSettings) -> list[View]:
    """The best look of each stretch of the track, so that the views differ."""
    locked = ~np.isnan(landmarks[:, 0, 0])
    points = five_points(landmarks, crops)
    size = np.minimum(crops.pixels / _FULL_PIXELS, 1)
    worth = np.where(
        locked, track.scores * _frontality(points), np.interp(track.scores, _SCORES, _UNLOCKED_QUALITY)
    )
    quality = np.where(track.scores > 0, worth * size, -1)
    wanted = (track.times[-1] - track.times[0]) / settings.seconds_per_view
    count = min(int(np.clip(round(wanted), settings.min_views, settings.max_views)), len(quality))
    stretches = np.array_split(np.arange(len(quality)), count)
    looks = _worth_describing([int(part[quality[part].argmax()]) for part in stretches], quality, settings)
    return [View(look, points[look], landmarks[look], float(quality[look])) for look in sorted(looks)]


def _worth_describing(looks: Sequence[int], quality: Floats, settings: ViewSettings) -> Iterator[int]:
    total, least = 0.0, settings.min_share * quality.max()
    for look in sorted(looks, key=lambda look: -quality[look]):
        if total < settings.enough and quality[look] >= least:
            total += quality[look]
            yield look


def _frontality(points: Floats) -> Floats:
    """(looks,) near 1 facing the camera, and less from the side: as a head turns, its eyes draw together."""
    across = np.linalg.norm(points[:, 1] - points[:, 0], axis=1)
    down = np.linalg.norm(points[:, 3:].mean(axis=1) - points[:, :2].mean(axis=1), axis=1)
    frontality: Floats = (across / (0.87 * down + 1e-6)).clip(0.55, 1)
    return frontality
