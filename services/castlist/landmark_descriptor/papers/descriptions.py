"""A track as each of the papers describes it: face by face, leaving out those with no landmarks."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from castlist.landmark_descriptor.clothing import clothing_histograms
from castlist.landmark_descriptor.finder import Finder, nine
from castlist.landmark_descriptor.papers.sift import sift_at
from castlist.landmark_descriptor.pixels import circle, pixel_descriptor
from castlist_core.media.canonical import canonical_face
from castlist_core.media.jpeg import rgb_of
from castlist_core.methods import SiftSettings
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import Description, Histograms, Landmark, TrackCrops

_CIRCLE = circle(step=1)
_PIXELS, _SIFT = 13 * len(_CIRCLE), 68 * 128


def describe_as_everingham(crops: TrackCrops, find: Finder) -> Description:
    landmarks, views, faces = _nowhere(crops), [], []
    for look, crop, points in _with_landmarks(crops, find, every=1):
        landmarks[look] = nine(points)
        views.append(look)
        faces.append(
            pixel_descriptor(canonical_face(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), landmarks[look]), _CIRCLE)
        )
    clothes = clothing_histograms([crops.torsos[look] for look in views])
    return _description(landmarks, views, np.array(faces, np.float16).reshape(-1, _PIXELS), clothes)


def describe_as_marter(crops: TrackCrops, find: Finder, settings: SiftSettings) -> Description:
    landmarks, views, faces = _nowhere(crops), [], []
    for look, crop, points in _with_landmarks(crops, find, settings.every):
        landmarks[look] = nine(points)
        views.append(look)
        faces.append(sift_at(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), points))
    return _description(landmarks, views, np.array(faces, np.uint8).reshape(-1, _SIFT))


def undescribed(crops: TrackCrops) -> Description:
    """For the baselines, which go by the text alone."""
    return _description(_nowhere(crops), [], np.zeros((0, 0), np.float16))


def _with_landmarks(crops: TrackCrops, find: Finder, every: int) -> Iterator[tuple[int, Image, Floats]]:
    for look in range(0, len(crops.faces), every):
        crop = rgb_of(crops.faces[look])
        if not np.isnan(points := find(crop)).any():
            yield look, crop, points


def _nowhere(crops: TrackCrops) -> Floats:
    return np.full((len(crops.faces), len(Landmark), 2), np.nan, np.float32)


def _description(
    landmarks: Floats, views: Sequence[int], faces: Image, clothes: Histograms | None = None
) -> Description:
    return Description(
        landmarks=landmarks,
        views=np.array(views, np.int32),
        faces=faces,
        quality=np.ones(len(views), np.float32),
        clothing=None,
        clothes=clothes,
    )
