"""The default description of a track: its best views, by the pack's descriptor, and its clothing."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from castlist.landmark_descriptor.changes import changes_of_person
from castlist.landmark_descriptor.clothing import clothing_histogram
from castlist.landmark_descriptor.mesh import FaceMesh
from castlist.landmark_descriptor.tilts import landmarks_of
from castlist.landmark_descriptor.views import Described, View, best_views, views_of
from castlist_core.media.jpeg import rgb_of
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import Description, Track, TrackCrops
from castlist_core.settings import DescriptorSettings, ViewSettings


class Identity(Protocol):
    """A way to describe who a face is."""

    model: str
    """The hash of its weights, which a series' memory records."""
    views: ViewSettings
    other_person: float
    """Two good views whose cosine is under this are of two people."""

    def patch(self, crop: Image, view: View) -> Image:
        """The aligned pixels, from an RGB crop."""

    def describe(self, patches: Sequence[Image]) -> Floats:
        """(patches, dimensions)"""

    def quality(self, descriptor: Floats, view: View) -> float:
        """From 0 to 1: how much of the person's likeness the descriptor holds."""


def describe_best_views(
    tracks: Sequence[Track],
    crops: Sequence[TrackCrops],
    mesh: FaceMesh,
    identity: Identity,
    settings: DescriptorSettings,
) -> tuple[Description, ...]:
    landmarks = [landmarks_of(*track, mesh, settings) for track in zip(tracks, crops, strict=True)]
    views = [views_of(*track) for track in zip(tracks, crops, landmarks, strict=True)]
    best = [best_views(track.times, own, identity.views) for track, own in zip(tracks, views, strict=True)]
    # All in one call, since a network is quicker in batches.
    described = iter(
        _described([(c, view) for c, own in zip(crops, best, strict=True) for view in own], identity)
    )

    def description(number: int) -> Description:
        own = crops[number]
        seen, changes = changes_of_person(
            [next(described) for _ in best[number]],
            views[number],
            lambda view: _described([(own, view)], identity)[0],
            identity.other_person,
        )
        is_turned_away = np.isnan(landmarks[number]).all() and own.pixels.max() >= settings.large_pixels
        return Description(
            landmarks=landmarks[number],
            views=np.array([view.look for view in seen], np.int32),
            faces=np.array([view.face for view in seen], np.float16),
            quality=np.array([view.quality for view in seen], np.float32),
            clothing=clothing_histogram(own.torsos) if own.torsos and not changes else None,
            is_face=not (is_turned_away and tracks[number].scores.max() < settings.head_score),
            changes=tuple(changes),
        )

    return tuple(map(description, range(len(tracks))))


def _described(views: Sequence[tuple[TrackCrops, View]], identity: Identity) -> list[Described]:
    faces = identity.describe([identity.patch(rgb_of(crops.faces[view.look]), view) for crops, view in views])
    return [
        Described(view.look, face / (np.linalg.norm(face) + 1e-9), identity.quality(face, view))
        for face, (_, view) in zip(faces, views, strict=True)
    ]
