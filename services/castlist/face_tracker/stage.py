"""The face-tracker's handler."""

import bisect
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby

import numpy as np

from castlist.episodes.segments import discard_after, is_done
from castlist.face_tracker.blazeface import BlazeFace
from castlist.face_tracker.crops import still
from castlist.face_tracker.detection import FaceDetector
from castlist.face_tracker.following import follow_faces
from castlist.face_tracker.looks import Followed, Look
from castlist.face_tracker.yunet import YuNet
from castlist_core.events import FacesTracked, SegmentCut
from castlist_core.keys import PictureKeys
from castlist_core.media.boxes import square_around
from castlist_core.media.clip import pictures_of
from castlist_core.media.picture import Picture
from castlist_core.methods import Recipe
from castlist_core.models.catalogue import BLAZEFACE, PACKS, YUNET, ModelFile
from castlist_core.models.folder import ModelFolder
from castlist_core.records.arrays import Floats
from castlist_core.records.base import pack
from castlist_core.records.faces import Crops, Track, TrackCrops, Tracks
from castlist_core.records.footage import Clip, Display
from castlist_core.settings import PICTURE, Pack, TrackerSettings
from castlist_core.store import Store

_DETECTORS: dict[ModelFile, Callable[[ModelFolder], FaceDetector]] = {YUNET: YuNet, BLAZEFACE: BlazeFace}


def track_faces(event: SegmentCut, store: Store, models: ModelFolder) -> Iterator[FacesTracked]:
    """Follow every face through each shot of one segment."""
    keys, index = PictureKeys(event.run), event.segment.index
    if not is_done(store, event.run, index) and not store.has(keys.crops[index]):
        clip = store.read(keys.clips[index], Clip)
        detector = detector_for(event.run.inputs.pack, models)
        ends = [shot.end for shot in clip.shots]
        faces: list[Followed] = []
        for shot, pictures in groupby(pictures_of(clip), lambda look: bisect.bisect(ends, look[0])):
            first = next(pictures)
            store.put(keys.still(index, shot), still(first[1]))
            faces += _faces_of_shot(chain([first], pictures), detector, event.run.inputs.recipe)  # noqa: B031
        tracks = (_track(f"{index:04}-{number:03}", face, clip.display) for number, face in enumerate(faces))
        found = Tracks(tracks=tuple(tracks))
        # Its crops had expired. Another processor may not find quite the faces that were described before.
        if (before := store.find(keys.tracks[index], Tracks)) and pack(before) != pack(found):
            discard_after(store, event.run, index, "tracks")
        store.write(keys.tracks[index], found)
        store.write(keys.crops[index], Crops(tracks=tuple(map(_crops, faces))))
    yield FacesTracked(run=event.run, segment=event.segment)


def detector_for(model_pack: Pack, models: ModelFolder) -> FaceDetector:
    return _DETECTORS[PACKS[model_pack].detector](models)


def _faces_of_shot(
    pictures: Iterable[tuple[float, Picture]], detector: FaceDetector, recipe: Recipe
) -> Iterable[Followed]:
    if isinstance(recipe.tracker, TrackerSettings):
        return follow_faces(pictures, detector, recipe.tracker, torsos=recipe.describes_clothing)
    from castlist.face_tracker.papers.agreement import (
        cluster_faces,  # here, so that the default never loads scipy
    )

    return cluster_faces(pictures, detector, recipe.tracker, described=recipe.describes_faces)


def _track(name: str, face: Followed, display: Display) -> Track:
    boxes = np.array([look.box for look in face.looks]) / ([display.width, display.height] * 2)
    return Track(
        id=name,
        times=np.array([look.time for look in face.looks]),
        boxes=boxes.astype(np.float32),
        scores=np.array([look.detection.score if look.detection else 0 for look in face.looks], np.float32),
        backdrops=np.array([face.backdrops[0], face.backdrops[-1]]),
    )


def _crops(face: Followed) -> TrackCrops:
    return TrackCrops(
        faces=tuple(look.crop for look in face.looks),
        pixels=np.array([look.box[2:].max() for look in face.looks], np.float32),
        points=np.array([_points_in_crop(look) for look in face.looks], np.float32),
        torsos=tuple(face.torsos),
    )


def _points_in_crop(look: Look) -> Floats:
    if look.detection is None:
        return np.full((5, 2), np.nan)
    crop = square_around(look.box, PICTURE.tracker.crop_margin)
    return (look.detection.points - crop[:2]) / crop[2:]
