"""Which of a result's tracks lies on each true box."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from castlist.lab.evaluation.reading import BoxedTrack, Truth, identity
from castlist_core.media.boxes import overlap
from castlist_core.records.arrays import Floats

REACH_SECONDS = 0.26
"""The time for which a box stands: a result has four a second, at rounded times."""
_MIN_OVERLAP = 0.3  # intersection over union; two detectors frame one face differently
_UNIT_BOX = np.array([0.0, 0.0, 1.0, 1.0])


@dataclass(frozen=True)
class Matching:
    """It depends on the boxes alone, so it holds for any naming of the same tracks."""

    truth: Truth
    covers: list[list[int]]
    """For each true track: the result's track on each of its covered boxes, in time order."""

    @classmethod
    def of(cls, truth: Truth, tracks: Sequence[BoxedTrack]) -> Self:
        starts, ends = np.array([track.times[[0, -1]] for track in tracks]).reshape(-1, 2).T
        covers = []
        for true in truth.tracks:
            near = np.flatnonzero(np.maximum(starts - true.times[-1], true.times[0] - ends) <= REACH_SECONDS)
            fits = np.array([_fit(tracks[index], true) for index in near.tolist()])
            covers.append(near[fits.argmax(axis=0)[fits.any(axis=0)]].tolist() if near.size else [])
        return cls(truth, covers)

    def true_identities(self) -> dict[int, str | None]:
        """Who is in most of the boxes that each result track covers. A track that covers none is absent."""
        votes: defaultdict[int, Counter[str | None]] = defaultdict(Counter)
        for true, cover in zip(self.truth.tracks, self.covers, strict=True):
            for index, boxes in Counter(cover).items():
                votes[index][identity(true.name)] += boxes
        return {index: count.most_common(1)[0][0] for index, count in votes.items()}


def _fit(track: BoxedTrack, true: BoxedTrack) -> Floats:
    """(true boxes,) how well the track covers each, or 0 where it does not."""
    following = np.searchsorted(track.times, true.times)
    either_side = track.boxes[np.clip([following - 1, following], 0, len(track.boxes) - 1)]
    # Measured in the true box's own widths and heights, every pair is compared with one box.
    relative = either_side[..., 1:] / true.boxes[:, [3, 4, 3, 4]]
    relative[..., :2] -= true.boxes[:, 1:3] / true.boxes[:, 3:]
    overlaps = overlap(_UNIT_BOX, relative)
    covering = (np.abs(either_side[..., 0] - true.times) <= REACH_SECONDS) & (overlaps >= _MIN_OVERLAP)
    # At a cut, a track that is on screen goes before one that has just ended in the same place.
    on_screen = (track.times[0] <= true.times) & (true.times <= track.times[-1])
    return np.where(covering, overlaps + on_screen, 0).max(axis=0)
