"""Dividing the video into segments, and choosing the frames that are looked at."""

import bisect
from collections.abc import Sequence

import numpy as np

from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.base import Span
from castlist_core.settings import SegmentSettings


def segment_end(
    start: float, cuts: Sequence[float], settled: float, settings: SegmentSettings
) -> float | None:
    """Where the segment that begins at `start` ends, once the cuts found so far decide it."""
    limit = start + settings.max_seconds
    first = bisect.bisect_left(cuts, start + settings.min_seconds)
    if first < len(cuts) and cuts[first] <= limit:
        return cuts[first]
    return limit if settled > limit else None


def looks_in(shot: Span, times: Floats, per_second: float) -> Integers:
    """Indices into the sorted `times` of evenly spaced frames of the shot, from its first."""
    first, stop = np.searchsorted(times, [shot.start, shot.end])
    # A millisecond early, since containers round timestamps.
    wanted = np.arange(times[first] if first < stop else shot.end, shot.end, 1 / per_second) - 0.001
    chosen = np.unique(np.searchsorted(times, wanted).clip(min=first))
    return chosen[chosen < stop]
