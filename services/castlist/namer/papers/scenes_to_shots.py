"""A scene's time is from its first line to its last. Marter et al. grow it to whole shots."""

import bisect
from collections.abc import Sequence

from castlist_core.records.base import Span


def shots_touched(scene: Span, shots: Sequence[Span]) -> range:
    """Indices into `shots`. A shot that only meets the scene at a cut is no part of it."""
    return range(
        bisect.bisect_right(shots, scene.start, key=lambda shot: shot.end),
        bisect.bisect_left(shots, scene.end, key=lambda shot: shot.start),
    )
