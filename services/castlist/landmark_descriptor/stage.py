"""The landmark-descriptor's handler."""

from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np

from castlist.landmark_descriptor.finder import finder_for, mesh_of
from castlist.landmark_descriptor.identity import Identity, describe_best_views
from castlist.landmark_descriptor.papers.descriptions import (
    describe_as_everingham,
    describe_as_marter,
    undescribed,
)
from castlist.landmark_descriptor.parts import Parts
from castlist.landmark_descriptor.sface import SFace
from castlist_core.events import FacesDescribed, FacesTracked
from castlist_core.keys import PictureKeys
from castlist_core.media.jpeg import from_jpeg, to_jpeg
from castlist_core.methods import PixelSettings, SiftSettings
from castlist_core.models.folder import ModelFolder
from castlist_core.records.faces import Crops, Description, Descriptions, Track, TrackCrops, Tracks
from castlist_core.records.runs import Inputs
from castlist_core.settings import DescriptorSettings
from castlist_core.store import Store

_THUMBNAIL_PIXELS = 112
_IDENTITIES: dict[str, Callable[[ModelFolder, DescriptorSettings], Identity]] = {
    SFace.model: SFace,
    Parts.model: Parts,
}


def describe_faces(event: FacesTracked, store: Store, models: ModelFolder) -> Iterator[FacesDescribed]:
    """Find each track's landmarks, and describe its face and its clothing."""
    keys, index = PictureKeys(event.run), event.segment.index
    if not store.has(keys.descriptions[index]):
        tracks = store.read(keys.tracks[index], Tracks).tracks
        crops = store.read(keys.crops[index], Crops).tracks
        descriptions = _describe(tracks, crops, event.run.inputs, store, models) if tracks else ()
        for track, track_crops, description in zip(tracks, crops, descriptions, strict=True):
            for name, looks in description.pieces(track):
                store.put(keys.thumbnail(name), _thumbnail(track, looks, track_crops, description))
        store.write(keys.descriptions[index], Descriptions(tracks=descriptions))
    yield FacesDescribed(run=event.run, segment=event.segment)


def _describe(
    tracks: Sequence[Track], crops: Sequence[TrackCrops], inputs: Inputs, store: Store, models: ModelFolder
) -> tuple[Description, ...]:
    if not (settings := inputs.recipe.descriptor):
        return tuple(map(undescribed, crops))
    find = finder_for(inputs, store, models)
    match settings:
        case DescriptorSettings():
            identity = _IDENTITIES[inputs.face_model](models, settings)
            return describe_best_views(tracks, crops, mesh_of(models), identity, settings)
        case PixelSettings():
            return tuple(describe_as_everingham(own, find) for own in crops)
        case SiftSettings():
            return tuple(describe_as_marter(own, find, settings) for own in crops)


def _thumbnail(track: Track, piece: range, crops: TrackCrops, description: Description) -> bytes:
    """The best view, or of several as good, the detector's best. Only its detections are in colour."""
    quality = np.zeros(len(track.times))
    quality[description.views] = description.quality
    looks = (look for look in piece if crops.faces[look] and track.scores[look])
    best = from_jpeg(crops.faces[max(looks, key=lambda look: (quality[look], track.scores[look]))])
    return to_jpeg(cv2.resize(best, (_THUMBNAIL_PIXELS,) * 2, interpolation=cv2.INTER_AREA), quality=80)
