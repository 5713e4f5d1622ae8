"""Removing what the store holds of an episode's erased characters. All of it is safe to repeat."""

from collections.abc import Sequence

import numpy as np

from castlist.namer.redaction import Redaction
from castlist_core.keys import EpisodeKeys, PictureKeys
from castlist_core.records.corrections import Corrections
from castlist_core.records.faces import Description, Descriptions, Tracks
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run, Segment
from castlist_core.results.stills import stills_of
from castlist_core.store import Store
from castlist_core.store.erasure import forget_characters
from castlist_core.store.log import is_being_analysed, newest_run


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
        key for key in stored if key.startswith(picture.scratch) or not key.startswith(picture.prefix)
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
    stills = stills_of(keys, scan)
    for index in (segment.index for segment in segments):
        record = store.find(keys.tracks[index], Tracks)
        tracks = list(record.tracks) if record else []
        if not (erased := redaction.faces_among(tracks, scan.seconds)):
            continue
        starts = [tracks[number].times[0] for number in erased]
        store.delete(keys.thumbnail(tracks[number].id) for number in erased)
        store.delete(key for shot, key in stills if any(shot.start <= time < shot.end for time in starts))
        if described := store.find(keys.descriptions[index], Descriptions):
            blanked = (_blank(own) if n in erased else own for n, own in enumerate(described.tracks))
            store.write(keys.descriptions[index], Descriptions(tracks=tuple(blanked)))
        for number in erased:
            track = tracks[number]
            tracks[number] = track.model_copy(update={"backdrops": np.zeros_like(track.backdrops)})
        store.write(keys.tracks[index], Tracks(tracks=tuple(tracks)))


def _blank(description: Description) -> Description:
    return Description(
        landmarks=np.full_like(description.landmarks, np.nan),
        views=description.views[:0],
        faces=description.faces[:0],
        quality=description.quality[:0],
        clothing=None,
    )
