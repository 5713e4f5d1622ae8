"""A stream's packets on the clock that a result's times were read from."""

from __future__ import annotations

from typing import Any

import av

# These must be the shot-detector's, or the boxes would come adrift after a jump.
_STEADY_SECONDS = (-1.0, 10.0)
_DISCONTINUOUS = 0x200  # AVFMT_TS_DISCONT


class Restamper:
    """Closes the jumps in a broadcast stream's timestamps, and fills in those that are absent."""

    def __init__(self, stream: av.stream.Stream, packet_seconds: float) -> None:
        assert stream.time_base
        self.tick = stream.time_base
        self._usual_ticks = max(round(packet_seconds / self.tick), 1)
        self._may_jump = bool(stream.container.format.flags & _DISCONTINUOUS)
        self._shift = 0
        self._due: int | None = None

    def restamp(self, packet: av.Packet[Any]) -> int:
        """Set the packet's `pts` and `duration`, and give the first. Call it for each, in order."""
        given = packet.dts if packet.pts is None else packet.pts
        stamp = (self._due or 0) if given is None else given + self._shift
        due = stamp if self._due is None else self._due
        if self._may_jump and not _STEADY_SECONDS[0] < (stamp - due) * self.tick < _STEADY_SECONDS[1]:
            self._shift += due - stamp
            stamp = due
        packet.pts, packet.dts, packet.duration = stamp, None, packet.duration or self._usual_ticks
        self._due = max(due, stamp + packet.duration)
        return stamp
