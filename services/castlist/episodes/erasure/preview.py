"""A sheet of the faces that an erasure would remove."""

import base64
import math
from collections.abc import Sequence

from castlist.episodes.erasure.finding import FoundTracks
from castlist_core.results.result import NamedTrack
from castlist_core.store import Store

_FACES_PER_GROUP = 120


def sheet_for(found: Sequence[FoundTracks], store: Store) -> str | None:
    """In base64: the tracks with a name, then those with none. None if there is no face."""
    from castlist.output.sheet import sheet_of  # here, since it loads OpenCV

    tracks = [track for own in found for track in (*own.tracks, *own.matched)]
    named, unnamed = [own for own in tracks if own.name], [own for own in tracks if not own.name]
    groups = [_thumbnails(named, store), _thumbnails(unnamed, store)]
    return base64.b64encode(sheet_of(groups)).decode() if any(groups) else None


def _thumbnails(tracks: Sequence[NamedTrack], store: Store) -> list[bytes]:
    """Evenly from all of them, if they are too many."""
    step = math.ceil(len(tracks) / _FACES_PER_GROUP) or 1
    return [store.get(track.thumbnail) for track in tracks[::step] if store.has(track.thumbnail)]
