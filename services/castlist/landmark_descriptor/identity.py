"""The default description of a track: its best views, by the pack's descriptor, and its clothing."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from castlist.landmark_descriptor.clothing import clothing_histogram
from castlist.landmark_descriptor.finder import Finder, nine
from castlist.landmark_descriptor.views import View, best_views
from castlist_core.media.jpeg import rgb_of
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import Description, Landmark, Track, TrackCrops
from castlist_core.settings import ViewSettings


class Identity(Protocol):
    """A way to describe who a face is."""

    model: str
    """The hash of its weights, which a series' memory records."""
    views: ViewSettings

    def patch(self, crop: Image, view: View) -> Image:
        """The aligned pixels, from an RGB crop."""

    def describe(self, patches: Sequence[Image]) -> Floats:
        """(patches, dimensions)"""


def describe_best_views(
    tracks: Sequence[Track], crops: Sequence[TrackCrops], find: Finder, identity: Identity
) -> tuple[Description, ...]:
    landmarks = [_landmarks(*track, find) for track in zip(tracks, crops, strict=True)]
    views = [best_views(*track, identity.views) for track in zip(tracks, crops, landmarks, strict=True)]
    faces = identity.describe(
        [
            identity.patch(rgb_of(c.faces[view.look]), view)
            for c, own in zip(crops, views, strict=True)
            for view in own
        ]
    )
    faces /= np.linalg.norm(faces, axis=1, keepdims=True) + 1e-9
    by_track = np.split(faces.astype(np.float16), np.cumsum([len(own) for own in views])[:-1])
    return tuple(
        Description(
            landmarks=landmarks[number],
            views=np.array([view.look for view in own], np.int32),
            faces=by_track[number],
            quality=np.array([view.quality for view in own], np.float32),
            clothing=clothing_histogram(crops[number].torsos) if crops[number].torsos else None,
        )
        for number, own in enumerate(views)
    )


def _landmarks(track: Track, crops: TrackCrops, find: Finder) -> Floats:
    landmarks = np.full((len(track.times), len(Landmark), 2), np.nan, np.float32)
    for look in np.flatnonzero(track.scores):
        landmarks[look] = nine(find(rgb_of(crops.faces[look])))
    return landmarks
