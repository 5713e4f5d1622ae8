"""One steady clock for a stream whose timestamps may be absent, or may jump."""

from typing import Any

import av

_JUMP_SECONDS = 10.0  # FFmpeg's own threshold for a discontinuity in a broadcast stream
_REORDER_SECONDS = 1.0
_DISCONTINUOUS = 0x200  # AVFMT_TS_DISCONT: the container allows timestamps to jump
MAX_REORDER = 16
"""Frames by which decoding order may differ from display order, in H.264."""


class StreamClock:
    """Turns packets' timestamps into seconds on the container's clock, with the jumps taken out."""

    def __init__(self, stream: av.stream.Stream, packet_seconds: float) -> None:
        assert stream.time_base
        self.tick = stream.time_base
        self._tick = float(self.tick)
        self._packet_seconds = packet_seconds
        self._may_jump = bool(stream.container.format.flags & _DISCONTINUOUS)
        self.shift = 0.0
        """Seconds that the jumps so far add to a timestamp."""
        self._expected: float | None = None

    def place(self, packet: av.Packet[Any]) -> float:
        """When the packet is presented. Call it for every packet, in the order of the file."""
        stamp = packet.pts if packet.pts is not None else packet.dts
        if stamp is None:
            time = self._expected or 0.0
        else:
            time = stamp * self._tick + self.shift
            if self._expected is not None and self._is_jump(time - self._expected):
                self.shift += self._expected - time
                time = self._expected
        end = time + self.length(packet)
        self._expected = end if self._expected is None else max(self._expected, end)
        return time

    def restamp(self, packet: av.Packet[Any]) -> int:
        """In place of `place`: set the packet's `pts` and `duration` by this clock, and give the first."""
        stamp, ticks = round(self.place(packet) / self._tick), max(round(self.length(packet) / self._tick), 1)
        packet.pts, packet.dts, packet.duration = stamp, None, ticks
        return stamp

    def length(self, packet: av.Packet[Any]) -> float:
        return packet.duration * self._tick if packet.duration else self._packet_seconds

    def _is_jump(self, step: float) -> bool:
        return self._may_jump and not -_REORDER_SECONDS < step < _JUMP_SECONDS
