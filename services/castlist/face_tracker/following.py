"""Following faces through a shot: sparse detections, linked by KLT points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from castlist.face_tracker.crops import backdrop, face_crop, torso_crop
from castlist.face_tracker.detection import Detection, FaceDetector, Pass
from castlist.face_tracker.klt import Points
from castlist.face_tracker.looks import Followed, Look
from castlist.face_tracker.schedule import Schedule
from castlist_core.media.picture import Picture
from castlist_core.records.arrays import Image
from castlist_core.settings import TrackerSettings

_TORSO_EVERY = 4  # detections


@dataclass
class OpenTrack(Followed):
    """A track in the making."""

    points: Points
    scores: list[float] = field(default_factory=list)
    detected_at: float = 0.0
    vouched: int = 0
    """How many of the looks are kept if the face is never detected again."""
    missed: bool = False
    """The detector has looked for it in vain since it was last detected."""
    lost: bool = False
    """The points could not be followed, so the box has stood still."""


def follow_faces(
    pictures: Iterable[tuple[float, Picture]],
    detector: FaceDetector,
    settings: TrackerSettings,
    *,
    torsos: bool = True,
) -> list[OpenTrack]:
    """The faces of one shot, in order of appearance."""
    faces: list[OpenTrack] = []
    active: list[OpenTrack] = []
    before: Picture | None = None
    schedule = Schedule(settings, detector.small_face)
    for time, picture in pictures:
        if before:
            for face in active:
                _carry(face, before, picture)
        links: dict[int, Detection] = {}
        view = backdrop(picture)
        steady = not any(face.lost or face.missed for face in active)
        if schedule.is_due(time, view, steady=steady):
            kind = schedule.take(time, view, [_size(face, picture) for face in active], steady=steady)
            detections = detector.detect(picture, settings.follow_score, kind)
            links = _link(active, detections, settings)
            for index, face in enumerate(active):
                if index not in links and (kind is Pass.FINE or _size(face, picture) >= detector.small_face):
                    face.missed = True
            for detection in detections:
                if detection.score >= settings.start_score and detection not in links.values():
                    links[len(active)] = detection
                    active.append(OpenTrack(Points.on(detection.box)))
                    faces.append(active[-1])
        for index, face in enumerate(active):
            if torsos and index in links and len(face.scores) % _TORSO_EVERY == 0:
                face.torsos += filter(None, [torso_crop(picture, links[index].box)])
            _record(face, time, picture, links.get(index), view, settings)
        active = [face for face in active if time - face.detected_at < settings.max_coast_seconds]
        before = picture
    for face in faces:
        del face.looks[face.vouched :]
    return [face for face in faces if _is_real(face, settings)]


def _carry(face: OpenTrack, before: Picture, after: Picture) -> None:
    followed = face.points.follow(before, after)
    face.points = followed or Points.on(face.points.box)
    face.lost |= followed is None


def _link(
    active: Sequence[OpenTrack], detections: Sequence[Detection], settings: TrackerSettings
) -> dict[int, Detection]:
    """Each face's detection, best agreement first. Two faces of one frame are never joined."""
    pairs = [
        (face.points.agreement(detection.box), f, d)
        for f, face in enumerate(active)
        for d, detection in enumerate(detections)
        if abs(np.log(detection.box[3] / face.points.box[3])) < np.log(settings.max_growth)
    ]
    links: dict[int, int] = {}
    for agreement, face, detection in sorted(pairs, reverse=True):
        if agreement >= settings.min_agreement and face not in links and detection not in links.values():
            links[face] = detection
    return {face: detections[detection] for face, detection in links.items()}


def _record(
    face: OpenTrack,
    time: float,
    picture: Picture,
    detection: Detection | None,
    view: Image,
    settings: TrackerSettings,
) -> None:
    if detection:
        face.backdrops[1:] = [view]
        face.scores.append(detection.score)
        face.points, face.detected_at, face.missed, face.lost = Points.on(detection.box), time, False, False
    box = face.points.box
    face.looks.append(
        Look(time, box, face_crop(picture, box, settings, colour=detection is not None), detection)
    )
    if not face.missed and not face.lost:
        face.vouched = len(face.looks)


def _size(face: OpenTrack, picture: Picture) -> float:
    """As a fraction of the picture's longer side."""
    return float(np.max(face.points.box[2:]) / max(picture.width, picture.height))


def _is_real(face: OpenTrack, settings: TrackerSettings) -> bool:
    return max(face.scores) >= (settings.keep_score if len(face.scores) > 1 else settings.lone_score)
