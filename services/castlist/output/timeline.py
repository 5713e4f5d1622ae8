"""The geometry of a timeline: where its bars and the ticks of its axis go."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from castlist_core.records.base import Span

COLUMNS = 1000
"""About one to a pixel on a wide screen. It bounds a timeline's size, however many spans it shows."""

_MOST_INTERVALS = 10  # a phone has room for half as many, and shows every other label
_ROUND_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800)
_HOUR = 3600


@dataclass(frozen=True)
class TimeAxis:
    """A video's length, laid over `COLUMNS` columns."""

    seconds: float

    def share(self, time: float) -> float:
        """How far along a time lies, from 0 to 1. Subtitles can run past either end of the picture."""
        return min(max(time / self.seconds, 0.0), 1.0) if self.seconds > 0 else 0.0

    def bars(self, spans: Iterable[Span]) -> list[tuple[int, int]]:
        """The first column and the width of each stretch that the spans cover. None is too brief to show."""
        edges: list[tuple[int, int]] = []
        for span in sorted(spans, key=lambda span: span.start):
            left = min(round(self.share(span.start) * COLUMNS), COLUMNS - 1)
            right = max(round(self.share(span.end) * COLUMNS), left + 1)
            if edges and left <= edges[-1][1]:
                left, earlier_right = edges.pop()
                right = max(right, earlier_right)
            edges.append((left, right))
        return [(left, right - left) for left, right in edges]

    def ticks(self) -> range:
        """A few round times to label, in seconds."""
        least = self.seconds / _MOST_INTERVALS
        step = next((step for step in _ROUND_SECONDS if step >= least), math.ceil(least / _HOUR) * _HOUR)
        # A label stands to the right of its tick, so one near the end would be cut off.
        return range(0, max(1, math.ceil(self.seconds - step * 0.75)), step)
