"""The picture stream as it is read: its packets, and when each is shown."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

import av

from castlist.shot_detector.clock import StreamClock
from castlist_core.media.source import frame_rate_of
from castlist_core.records.base import Span
from castlist_core.records.footage import Display

_HOLE_SECONDS = 1.0  # no picture for this long, after one that was not meant to last, is lost footage
_MAX_REORDER = 16  # frames, in H.264


@dataclass
class Coded:
    """One packet of picture."""

    number: int
    content: bytes
    keyframe: bool
    stamp: float
    """Seconds on the container's clock."""
    length: float
    time: float | None = None
    """Seconds from the first displayed frame. None until it is shown, which some packets never are."""


class Reel:
    """Decodes every packet once, and holds them until they are let go."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._stream = stream
        self.frame_rate = frame_rate_of(stream)
        self.clock = StreamClock(stream, 1 / self.frame_rate)
        stream.codec_context.thread_count = 1
        stream.codec_context.options = {"skip_loop_filter": "all"}  # it changes no thumbnail
        # AVI stamps packets in decoding order, so the nth frame shown takes the nth stamp.
        self._stamps: list[float] | None = [] if stream.container.format.name == "avi" else None
        self._count = 0
        self._damaged_from: float | None = None
        self.held: list[Coded] = []
        self.origin: float | None = None
        """The first displayed frame, on the container's clock."""
        self.display: Display | None = None
        self.end = 0.0
        """When the last frame so far stops being shown."""
        self.damaged: list[Span] = []

    def decode(self, packet: av.Packet[av.VideoStream]) -> Iterator[tuple[float, av.VideoFrame]]:
        """The frames that this packet releases, with their times."""
        stamp, length = self.clock.place(packet), self.clock.length(packet)
        self.held.append(Coded(self._count, bytes(packet), packet.is_keyframe, stamp, length))
        if self._stamps is not None:
            heapq.heappush(self._stamps, stamp)
            if len(self._stamps) > _MAX_REORDER:
                heapq.heappop(self._stamps)
        packet.pts, packet.dts = self._count, None
        self._count += 1
        return self._frames(packet)

    def finish(self) -> Iterator[tuple[float, av.VideoFrame]]:
        yield from self._frames(None)
        self._recover(self.end)

    def let_go(self, before: int) -> None:
        del self.held[: before - self.held[0].number]

    def _frames(self, packet: av.Packet[av.VideoStream] | None) -> Iterator[tuple[float, av.VideoFrame]]:
        try:
            frames = self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            self._spoil(self.end)
            return
        for frame in frames:
            if frame.pts is not None and frame.pts >= self.held[0].number:
                yield self._show(self.held[frame.pts - self.held[0].number], frame), frame

    def _show(self, coded: Coded, frame: av.VideoFrame) -> float:
        stamp = heapq.heappop(self._stamps) if self._stamps else coded.stamp
        if self.origin is None:
            self.origin, self.display = stamp, _display(self._stream, frame)
            self._damaged_from = None  # a recording may begin in the middle of a GOP
        time = round(max(stamp - self.origin, self.end - coded.length / 2), 6)
        if time - self.end > _HOLE_SECONDS:
            self._spoil(self.end)
        if frame.is_corrupt:
            self._spoil(time)
        elif frame.key_frame:
            self._recover(time)
        coded.time, self.end = time, time + coded.length
        return time

    def _spoil(self, time: float) -> None:
        """Every frame up to the next keyframe may be built on the damaged one."""
        if self._damaged_from is None:
            self._damaged_from = time

    def _recover(self, time: float) -> None:
        if self._damaged_from is not None and time > self._damaged_from:
            self.damaged.append(Span(start=self._damaged_from, end=time))
        self._damaged_from = None


def _display(stream: av.VideoStream, frame: av.VideoFrame) -> Display:
    quarter_turns = round(frame.rotation / 90) % 4
    width, height = round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height
    if quarter_turns % 2:
        width, height = height, width
    return Display(width=width, height=height, quarter_turns=quarter_turns)
