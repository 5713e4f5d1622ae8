"""Tracks by Everingham et al. (section 3.1): every frame's detections, clustered by the points they share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from castlist.face_tracker.crops import backdrop, face_crop, torso_crop
from castlist.face_tracker.detection import FaceDetector, Pass
from castlist.face_tracker.looks import Followed, Look
from castlist.face_tracker.papers.point_tracks import PointTracks
from castlist_core.media.picture import Picture
from castlist_core.methods import AgreementSettings
from castlist_core.records.arrays import Floats, Image, Integers

_THUMBNAIL_EVERY = 5  # frames from one crop to the next, where no descriptor needs them


class _Detected(NamedTuple):
    frame: int
    look: Look
    points: Integers
    torso: bytes
    backdrop: Image


def cluster_faces(
    pictures: Iterable[tuple[float, Picture]],
    detector: FaceDetector,
    settings: AgreementSettings,
    *,
    described: bool,
) -> list[Followed]:
    """The faces of one shot, in order of appearance. Only `described` ones get all their crops and torsos."""
    points, times = PointTracks(), []
    detected: list[_Detected] = []
    for frame, (time, picture) in enumerate(pictures):
        times.append(time)
        points.advance(picture)
        for found in detector.detect(picture, settings.min_score, Pass.USUAL):
            wanted = described or frame % _THUMBNAIL_EVERY == 0
            crop = face_crop(picture, found.box, settings, colour=True) if wanted else b""
            torso = (torso_crop(picture, found.box) if described else None) or b""
            look = Look(time, found.box, crop, found)
            detected.append(_Detected(frame, look, points.through(found.box), torso, backdrop(picture)))
    if not detected or len(times) < 2:
        return []
    scores = agreement([face.points for face in detected])
    clusters = agglomerate(scores, [face.frame for face in detected], settings.min_agreement)
    fewest = round(settings.min_seconds / np.median(np.diff(times)))
    tracks = ([detected[index] for index in cluster] for cluster in clusters if len(cluster) >= fewest)
    return [
        Followed(
            looks=[face.look for face in track],
            torsos=[face.torso for face in track],
            backdrops=[track[0].backdrop, track[-1].backdrop],
        )
        for track in tracks
        if any(face.look.crop for face in track)
    ]


def agreement(points: Sequence[Integers]) -> sparse.coo_array:
    """(faces, faces) the points through both faces, over those through only one. Only i < j is filled."""
    counts = np.array([len(own) for own in points])
    numbers = np.concatenate(points)
    through = sparse.csr_array(
        (np.ones(len(numbers), np.float32), numbers, np.append(0, counts.cumsum())),
        shape=(len(points), numbers.max(initial=0) + 1),
    )
    both = sparse.triu(through @ through.T, k=1, format="coo")
    with np.errstate(divide="ignore"):  # the score is unbounded
        both.data = both.data / (counts[both.row] + counts[both.col] - 2 * both.data)
    return both


def agglomerate(scores: sparse.coo_array, frames: Sequence[int], threshold: float) -> list[list[int]]:
    """Join the two clusters with the best pair of faces, down to a threshold, unless they share a frame."""
    clusters = np.arange(len(frames))
    seen = {face: {frame} for face, frame in enumerate(frames)}
    strengths: Floats = scores.data
    order = np.argsort(-strengths, kind="stable")[: (strengths >= threshold).sum()]
    # In batches, so that the many pairs within clusters are passed over at once.
    for batch in np.array_split(order, len(order) // 1000 + 1):
        pairs = np.column_stack([scores.row[batch], scores.col[batch]])
        for pair in pairs[clusters[pairs[:, 0]] != clusters[pairs[:, 1]]]:
            first, second = sorted(clusters[pair].tolist())
            if first != second and seen[first].isdisjoint(seen[second]):
                seen[first] |= seen.pop(second)
                clusters[clusters == second] = first
    return [np.flatnonzero(clusters == cluster).tolist() for cluster in seen]
