"""Dividing the video into segments, and choosing the frames that are looked at."""

import bisect
from collections.abc import Sequence

import numpy as np

from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.base import Span
from castlist_core.settings import SegmentSettings

_SHORTEST_SECONDS = 2.0


def segment_end(
    start: float, cuts: Sequence[float], settled: float, settings: SegmentSettings, *, full: bool
) -> float | None:
    """Where the segment that begins at `start` ends, once the cuts found so far decide it."""
    limit = start + settings.max_seconds
    first = bisect.bisect_left(cuts, start + settings.min_seconds)
    if first < len(cuts) and cuts[first] <= limit:
        return cuts[first]
    if settled > limit:
        return limit
    return settled if full and settled > start + _SHORTEST_SECONDS else None


def looks_in(shot: Span, times: Floats, per_second: float) -> Integers:
    """Indices into the sorted `times` of evenly spaced frames of the shot, from its first."""
    first, stop = np.searchsorted(times, [shot.start, shot.end])
    shown = times[first:stop]
    if not len(shown):
        return np.zeros(0, int)
    wanted = np.arange(shown[0], shot.end, 1 / per_second)
    # The nearest frame to each, and of two that are as near, the earlier, whatever the container's rounding.
    return first + np.unique(np.searchsorted((shown[1:] + shown[:-1]) / 2 + 0.001, wanted))
