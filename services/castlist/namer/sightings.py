"""An episode's tracks, each with all that is known of it."""

import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from castlist_core.media.boxes import overlap
from castlist_core.records.arrays import Floats, Image, Integers
from castlist_core.records.base import Span
from castlist_core.records.faces import Description, Histograms, Speaking, Track

_SEAM_SECONDS = 0.45  # a track may stop a detection short of its segment's end
_SEAM_OVERLAP = 0.3


@dataclass(frozen=True)
class Sighting:
    """One face through one whole shot. The fields are those of the records that it is made from."""

    id: str
    shot: int
    times: Floats
    boxes: Floats
    score: float
    """The detector's best."""
    backdrops: Image
    views: Integers
    faces: Floats
    quality: Floats
    clothing: Floats | None
    clothes: tuple[Histograms, ...]
    """Those of each piece, in turn."""
    odds: Floats
    states: Integers

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])


def sightings_of(
    segments: Iterable[Iterable[tuple[Track, Description, Speaking]]], shots: Sequence[Span]
) -> list[Sighting]:
    """In order of their start, with the pieces of a shot that spans segments rejoined."""
    ends = [shot.end for shot in shots]
    sightings: list[Sighting] = []
    previous: list[int] = []
    for segment in segments:
        current = []
        for piece in (piece for stored in segment for piece in _pieces(*stored, ends)):
            earlier = max(previous, key=lambda index: _continuity(sightings[index], piece), default=None)
            if earlier is not None and _continuity(sightings[earlier], piece) >= _SEAM_OVERLAP:
                previous.remove(earlier)
                sightings[earlier] = _joined(sightings[earlier], piece)
                current.append(earlier)
            else:
                current.append(len(sightings))
                sightings.append(piece)
        previous = current
    return sorted(sightings, key=lambda sighting: sighting.start)


def _pieces(
    track: Track, description: Description, speaking: Speaking, ends: Sequence[float]
) -> Iterator[Sighting]:
    """One for each person whom the track follows."""
    for name, looks in description.pieces(track) if description.is_face else ():
        part, views = slice(looks.start, looks.stop), np.isin(description.views, looks)
        yield Sighting(
            id=name,
            shot=bisect.bisect(ends, track.times[0]),
            times=track.times[part],
            boxes=track.boxes[part],
            score=float(track.scores[part].max()),
            backdrops=track.backdrops,
            views=description.views[views] - looks.start,
            faces=description.faces[views],
            quality=description.quality[views],
            clothing=description.clothing,
            clothes=(description.clothes,) if description.clothes else (),
            odds=speaking.odds[part],
            states=speaking.states[part],
        )


def _continuity(earlier: Sighting, later: Sighting) -> float:
    adjacent = earlier.shot == later.shot and later.start - earlier.end <= _SEAM_SECONDS
    return float(overlap(earlier.boxes[-1], later.boxes[0])) if adjacent else 0.0


def _joined(a: Sighting, b: Sighting) -> Sighting:
    return Sighting(
        id=a.id,
        shot=a.shot,
        times=np.concatenate([a.times, b.times]),
        boxes=np.concatenate([a.boxes, b.boxes]),
        score=max(a.score, b.score),
        backdrops=np.array([a.backdrops[0], b.backdrops[1]]),
        views=np.concatenate([a.views, len(a.times) + b.views]),
        faces=np.concatenate([a.faces, b.faces]),
        quality=np.concatenate([a.quality, b.quality]),
        clothing=b.clothing if a.clothing is None else a.clothing,
        clothes=a.clothes + b.clothes,
        odds=np.concatenate([a.odds, b.odds]),
        states=np.concatenate([a.states, b.states]),
    )
