"""Removing what the store holds of an episode's erased characters. All of it is safe to repeat."""

from collections.abc import Sequence

import numpy as np

from castlist.episodes.erasure.markers import forget_characters
from castlist.episodes.erasure.redaction import Redaction
from castlist.episodes.log import is_being_analysed, newest_run
from castlist.episodes.segments import stills_of
from castlist_core.keys import EpisodeKeys, PictureKeys
from castlist_core.records.corrections import Corrections
from castlist_core.records.faces import Description, Descriptions, Track, Tracks
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run, Segment
from castlist_core.store import Store


def scrub(store: Store, standing: Run, redaction: Redaction, only: Segment | None = None) -> bool:
    """Leave only what the standing result needs. False if that must wait for a run that is being analysed.

    With `only`, the other segments' records are known to be clean.
    """
    episode, picture = EpisodeKeys.of(standing), PictureKeys(standing)
    # Listed before the log is read, so that nothing of a run that starts meanwhile is among them.
    stored = store.keys(episode.pictures)
    scan = store.read(picture.scan, Scan)
    _blank_faces(store, picture, scan, [only] if only else scan.segments, redaction)
    if standing.series:
        forget_characters(store, standing.series, {own for c in redaction.characters for own in c.ids})
    if is_being_analysed(store, newest_run(store, episode) or standing, standing):
        return False
    store.delete(
        key for key in stored if key.startswith(picture.scratch) or not key.startswith(picture.folders)
    )
    store.delete(episode.run(revision).result for revision in range(1, standing.revision))
    for key in store.keys(episode.corrections("")):
        made = store.read(key, Corrections).corrections
        kept = tuple(
            own for own in redaction.corrections(made) if not (own.undone_in and redaction.speaks_of(own))
        )
        if kept != made:
            store.write(key, Corrections(corrections=kept))
    return True


def _blank_faces(
    store: Store, keys: PictureKeys, scan: Scan, segments: Sequence[Segment], redaction: Redaction
) -> None:
    """A segment's records have one entry for each track, so the erased ones are emptied where they stand."""
    all_stills = stills_of(keys, scan)
    for segment in segments:
        index = segment.index
        record = store.find(keys.tracks[index], Tracks)
        tracks = list(record.tracks) if record else []
        if not (erased := redaction.faces_among(tracks, scan.seconds)):
            continue
        store.delete(keys.thumbnail(tracks[number].id) for number in erased)
        if described := store.find(keys.descriptions[index], Descriptions):
            store.delete(
                keys.thumbnail(name) for n in erased for name, _ in described.tracks[n].pieces(tracks[n])
            )
            blanked = (_blank(own) if n in erased else own for n, own in enumerate(described.tracks))
            store.write(keys.descriptions[index], Descriptions(tracks=tuple(blanked)))
        shown = []
        for shot, still in (own for own in all_stills if segment.start <= own[0].start < segment.end):
            in_shot = [n for n, track in enumerate(tracks) if shot.start <= track.times[0] < shot.end]
            if faces := [tracks[number] for number in erased.intersection(in_shot)]:
                shown.append(still)
                for number in in_shot:
                    tracks[number] = _masked(tracks[number], faces)
        store.delete(shown)
        store.write(keys.tracks[index], Tracks(tracks=tuple(tracks)))


def _masked(track: Track, faces: Sequence[Track]) -> Track:
    """A backdrop is the whole picture, so those of everyone else in the shot show the faces too."""
    backdrops = track.backdrops.copy()
    size = backdrops.shape[2], backdrops.shape[1]
    for face in faces:
        if face.id == track.id:
            backdrops[:] = 0
        left, top = np.floor(face.boxes[:, :2].min(axis=0).clip(0) * size).astype(int)
        right, bottom = np.ceil((face.boxes[:, :2] + face.boxes[:, 2:]).max(axis=0) * size).astype(int)
        backdrops[:, top:bottom, left:right] = 0
    return track.model_copy(update={"backdrops": backdrops})


def _blank(description: Description) -> Description:
    return Description(
        landmarks=np.full_like(description.landmarks, np.nan),
        views=description.views[:0],
        faces=description.faces[:0],
        quality=description.quality[:0],
        clothing=None,
    )
