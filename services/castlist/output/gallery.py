"""Which of someone's faces a page shows, since it cannot show thousands."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from castlist_core.results.result import NamedTrack

SURE = 0.8
"""Below this confidence, more than one answer in five is wrong: worth an editor's look."""

FACES_PER_PAGE = 480
"""A thumbnail is about 6 kB as a data URI, so a page's faces come to about 3 MB."""

FACES_PER_CHARACTER = 12
UNNAMED_FACES = 24
"""The unnamed are many people, so they get more room than any one character."""


@dataclass(frozen=True)
class Gallery:
    """All the tracks that were given one answer, and the few that stand for them."""

    tracks: Sequence[NamedTrack]
    sure: Sequence[NamedTrack]
    """Long and sure, from all through the episode, in time order."""
    doubtful: Sequence[NamedTrack]
    """Least sure first."""
    doubts: int
    """How many of the tracks are doubtful, shown or not."""

    @property
    def portrait(self) -> NamedTrack | None:
        return max(self.sure or self.doubtful, key=_merit, default=None)


def choose_galleries(tracks: Sequence[NamedTrack]) -> dict[str | None, Gallery]:
    """A gallery for each name among the tracks, which are in time order. The unnamed are under None."""
    by_name: dict[str | None, list[NamedTrack]] = {}
    for track in tracks:
        by_name.setdefault(track.name, []).append(track)
    places = _share_places({name: len(group) for name, group in by_name.items()})
    return {name: _choose_gallery(group, places[name]) for name, group in by_name.items()}


def _share_places(track_counts: Mapping[str | None, int]) -> Counter[str | None]:
    """One place each, then the rest of the page in proportion to tracks, by D'Hondt's method."""
    claims = [
        (place == 1, count / place, name)
        for name, count in track_counts.items()
        for place in range(1, min(count, UNNAMED_FACES if name is None else FACES_PER_CHARACTER) + 1)
    ]
    return Counter(name for *_, name in heapq.nlargest(FACES_PER_PAGE, claims, key=lambda claim: claim[:2]))


def _choose_gallery(tracks: Sequence[NamedTrack], places: int) -> Gallery:
    """Doubts get a third of the places, and any that the sure tracks leave empty."""
    sure = [track for track in tracks if track.confidence >= SURE]
    doubts = sorted((track for track in tracks if track.confidence < SURE), key=lambda t: t.confidence)
    doubtful = doubts[: max(places // 3, places - len(sure))]
    return Gallery(tracks, _best_throughout(sure, places - len(doubtful)), doubtful, len(doubts))


def _best_throughout(tracks: Sequence[NamedTrack], count: int) -> list[NamedTrack]:
    """The best of each of `count` consecutive runs of tracks, so that one long scene cannot fill the row."""
    total, runs = len(tracks), min(count, len(tracks))
    return [max(tracks[run * total // runs : (run + 1) * total // runs], key=_merit) for run in range(runs)]


def _merit(track: NamedTrack) -> float:
    return track.confidence * track.seconds
