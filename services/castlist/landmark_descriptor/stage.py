"""The landmark-descriptor's handler."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import cv2
import numpy as np

from castlist.landmark_descriptor.clothing import clothing_histogram
from castlist.landmark_descriptor.mesh import FaceMesh
from castlist.landmark_descriptor.parts import Parts
from castlist.landmark_descriptor.sface import SFace
from castlist.landmark_descriptor.views import View, best_views
from castlist_core.events import FacesDescribed, FacesTracked
from castlist_core.keys import PictureKeys
from castlist_core.media.jpeg import from_jpeg, to_jpeg
from castlist_core.models.folder import ModelFolder
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import Crops, Description, Descriptions, Landmark, Track, TrackCrops, Tracks
from castlist_core.settings import PICTURE, Pack, ViewSettings
from castlist_core.store import Store

_THUMBNAIL_PIXELS = 112


class Identity(Protocol):
    """A way to describe who a face is."""

    views: ViewSettings

    def patch(self, crop: Image, view: View) -> Image:
        """The aligned pixels, from an RGB crop."""

    def describe(self, patches: Sequence[Image]) -> Floats:
        """(patches, dimensions)"""


def describe_faces(event: FacesTracked, store: Store, models: ModelFolder) -> Iterator[FacesDescribed]:
    """Find the landmarks at every detection, and describe each track's best views and its clothing."""
    keys, index = PictureKeys(event.run), event.segment.index
    if not store.has(keys.descriptions[index]):
        tracks = store.read(keys.tracks[index], Tracks).tracks
        crops = store.read(keys.crops[index], Crops).tracks
        mesh = FaceMesh(models, PICTURE.tracker.crop_margin, PICTURE.descriptor.lock)
        identity = (
            SFace(models, PICTURE.descriptor.sface)
            if event.run.inputs.pack is Pack.STANDARD
            else Parts(PICTURE.descriptor.parts)
        )
        descriptions = _describe(tracks, crops, mesh, identity) if tracks else ()
        for track, track_crops, description in zip(tracks, crops, descriptions, strict=True):
            store.put(keys.thumbnail(track.id), _thumbnail(track_crops, description))
        store.write(keys.descriptions[index], Descriptions(tracks=descriptions))
    yield FacesDescribed(run=event.run, segment=event.segment)


def _describe(
    tracks: Sequence[Track], crops: Sequence[TrackCrops], mesh: FaceMesh, identity: Identity
) -> tuple[Description, ...]:
    landmarks = [_landmarks(*track, mesh) for track in zip(tracks, crops, strict=True)]
    views = [best_views(*track, identity.views) for track in zip(tracks, crops, landmarks, strict=True)]
    faces = identity.describe(
        [
            identity.patch(_rgb(c.faces[view.look]), view)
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
            clothing=clothing_histogram(crops[number].torsos),
        )
        for number, own in enumerate(views)
    )


def _landmarks(track: Track, crops: TrackCrops, mesh: FaceMesh) -> Floats:
    landmarks = np.full((len(track.times), len(Landmark), 2), np.nan, np.float32)
    for look in np.flatnonzero(track.scores):
        landmarks[look] = mesh.landmarks(_rgb(crops.faces[look]))
    return landmarks


def _rgb(jpeg: bytes) -> Image:
    return from_jpeg(jpeg, cv2.IMREAD_COLOR_RGB)


def _thumbnail(crops: TrackCrops, description: Description) -> bytes:
    best = from_jpeg(crops.faces[description.views[description.quality.argmax()]])
    return to_jpeg(cv2.resize(best, (_THUMBNAIL_PIXELS,) * 2, interpolation=cv2.INTER_AREA), quality=80)
