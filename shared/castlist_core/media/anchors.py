"""Finding faces again by where they are in the picture."""

from collections.abc import Iterable, Sequence

import numpy as np

from castlist_core.media.boxes import overlap
from castlist_core.records.arrays import Floats
from castlist_core.records.corrections import Anchors, Place

_SHARES_OF_TRACK = (0.2, 0.5, 0.8)  # another tracker may find it in pieces, or not to its ends
_NEAR_SECONDS = 0.15
_MIN_OVERLAP = 0.3
_SAME_CUT_SECONDS = 0.5  # two encodings of one cut differ in length by a few frames


def anchors_for(tracks: Iterable[Sequence[Sequence[float]]], video_seconds: float) -> Anchors:
    """Each track is its boxes, as in a result."""
    boxes = dict.fromkeys(tuple(own[int(share * len(own))]) for own in tracks for share in _SHARES_OF_TRACK)
    places = tuple(Place(time=time, box=(x, y, width, height)) for time, x, y, width, height in boxes)
    return Anchors(places=places, video_seconds=video_seconds)


class Locator:
    """The tracks of a video, each as (looks,) times and (looks, 4) boxes."""

    def __init__(self, tracks: Sequence[tuple[Floats, Floats]], video_seconds: float) -> None:
        self._tracks = tracks
        self._video_seconds = video_seconds
        self._starts, self._ends = np.array([times[[0, -1]] for times, _ in tracks]).reshape(-1, 2).T

    def tracks_at(self, anchors: Anchors) -> list[int]:
        if abs(anchors.video_seconds - self._video_seconds) > _SAME_CUT_SECONDS:
            return []
        found = map(self._track_at, anchors.places)
        return sorted({track for track in found if track is not None})

    def _track_at(self, place: Place) -> int | None:
        """Only one that spans the time: its neighbour across a cut may be in the same place."""
        best, track_at = _MIN_OVERLAP, None
        # Results round times to a millisecond.
        for track in np.flatnonzero((self._starts <= place.time + 1e-3) & (self._ends >= place.time - 1e-3)):
            times, boxes = self._tracks[int(track)]
            near = boxes[np.abs(times - place.time) <= _NEAR_SECONDS]
            if (shared := overlap(np.array(place.box), near).max(initial=0)) >= best:
                best, track_at = shared, int(track)
        return track_at
