"""Which frames the shot pass can do without.

Frames that no other refers to are a third or more of the cost of decoding, and matter only beside a
cut. They follow, in the file, the frame that is shown after them, and a cut makes that one large.
"""

import math
from collections import deque

_RECENT_PACKETS = 12  # three groups of B-frames, so that there are P-frames among them
_LARGE = 1.3  # times the second largest recent packet; the largest may be another cut's
_MAX_GAP_SECONDS = 0.14  # between decoded frames; beyond it, lips would not be seen to move
_PAUSE_SECONDS = 3.0


class Skipper:
    def __init__(self) -> None:
        self._sizes: deque[int] = deque([0, 0], _RECENT_PACKETS)
        self._wanted_until = -math.inf

    def may_skip(self, stamp: float, size: int, *, keyframe: bool) -> bool:
        """Call it for each packet in the order of the file."""
        if keyframe or size > _LARGE * sorted(self._sizes)[-2]:
            self._wanted_until = max(self._wanted_until, stamp)
        if not keyframe:
            self._sizes.append(size)
        return stamp > self._wanted_until

    def note_gap(self, stamp: float, seconds: float) -> None:
        """Tell it how long it was from one decoded frame to the next."""
        if seconds > _MAX_GAP_SECONDS:
            self._wanted_until = max(self._wanted_until, stamp + _PAUSE_SECONDS)
