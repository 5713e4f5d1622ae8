"""What the face-tracker, the landmark-descriptor and the speaker-detector store for a segment.

Each record holds one entry per track, in the same order. A *look* is a frame at which a track is
sampled: one of ten or so a second, or every frame by Everingham et al.
"""

from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise

import numpy as np

from castlist_core.records.arrays import Floats, Image, Integers
from castlist_core.records.base import Record, Stored


class Track(Record):
    id: str
    """Unique in the episode."""
    times: Floats
    """(looks,) seconds."""
    boxes: Floats
    """(looks, 4) x, y, width and height, as fractions of the displayed picture."""
    scores: Floats
    """(looks,) the detector's score; 0 where KLT points carried the face."""
    backdrops: Image
    """(2, 9, 16, 3) the whole picture, in BGR, where the track begins and where it ends."""


class Tracks(Stored):
    tracks: tuple[Track, ...]


class TrackCrops(Record):
    faces: tuple[bytes, ...]
    """A square JPEG for each look, centred on the face. It is in colour at detections.

    A method that describes no faces leaves most of them empty.
    """
    pixels: Floats
    """(looks,) the face's longer side in the source's pixels."""
    points: Floats
    """(looks, 5, 2) the detector's eyes, nose and mouth corners as fractions of the crop, or NaN."""
    torsos: tuple[bytes, ...]
    """JPEGs of the clothing below the face: a few, or by Everingham et al. one for each look.

    Where it is out of the picture there is none, or an empty one.
    """


class Crops(Stored):
    tracks: tuple[TrackCrops, ...]


class Landmark(IntEnum):
    """The nine points of Everingham et al. Sides are the viewer's."""

    LEFT_EYE_OUTER = 0
    LEFT_EYE_INNER = 1
    RIGHT_EYE_INNER = 2
    RIGHT_EYE_OUTER = 3
    LEFT_NOSTRIL = 4
    NOSE_TIP = 5
    RIGHT_NOSTRIL = 6
    MOUTH_LEFT = 7
    MOUTH_RIGHT = 8


NINE_OF_68 = [36, 39, 42, 45, 31, 30, 35, 48, 54]
"""Where each Landmark stands among the 68 points of 300-W."""


def five_points(landmarks: Floats, crops: TrackCrops) -> Floats:
    """(looks, 5, 2) eyes, nose and mouth corners: the mesh's where it locks, else the detector's, or NaN."""
    eyes = landmarks[:, : Landmark.RIGHT_EYE_OUTER + 1].reshape(-1, 2, 2, 2).mean(axis=2)
    rest = landmarks[:, [Landmark.NOSE_TIP, Landmark.MOUTH_LEFT, Landmark.MOUTH_RIGHT]]
    points = np.concatenate([eyes, rest], axis=1)
    return np.where(np.isnan(points), crops.points, points)


class Histograms(Record):
    """Many histograms, each with only the bins that it fills."""

    lengths: Integers
    """(histograms,) how many that is; 0 for one that could not be taken."""
    bins: Integers
    """(sum of lengths,)"""
    shares: Floats
    """(sum of lengths,) each histogram's sum to 1."""


class Description(Record):
    landmarks: Floats
    """(looks, Landmark, 2) as fractions of the crop; NaN except at detections where the mesh locks."""
    views: Integers
    """(views,) the looks that were described."""
    faces: Floats
    """(views, dimensions) descriptors. Those of a pack have unit length."""
    quality: Floats
    """(views,) from 0 to 1: large, frontal and surely a face."""
    clothing: Floats | None
    """(4096,) YCbCr histogram that sums to 1."""
    clothes: Histograms | None = None
    """By Everingham et al., the same for each view."""
    is_face: bool = True
    """False for the back of a head."""
    changes: tuple[int, ...] = ()
    """The looks at which the track passes to another person. Each piece has a view and a thumbnail."""

    def pieces(self, track: Track) -> Iterator[tuple[str, range]]:
        """The id and the looks of each person's part of the track."""
        for number, (start, stop) in enumerate(pairwise((0, *self.changes, len(track.times)))):
            yield f"{track.id}-{number}" if number else track.id, range(start, stop)


class Descriptions(Stored):
    tracks: tuple[Description, ...]


class Speaking(Record):
    odds: Floats
    """(looks,) log odds, from the mouth alone, that the face is talking; 0 where there is no telling."""
    states: Integers
    """(looks,) with the sound as well: 1 speaking, -1 silent, 0 no answer."""


class SpeakingScores(Stored):
    tracks: tuple[Speaking, ...]
