"""The source's frames as they are displayed: upright, in square pixels, and timed from the first."""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from castlist_core.media.clock import MAX_REORDER, StreamClock
from castlist_core.media.picture import one_field, plane_array, quarter_turns
from castlist_core.media.source import frame_rate_of

_MIN_STEP_SECONDS = 0.001  # an encoder refuses a frame that is no later than the last


class Shown(NamedTuple):
    time: float
    """Seconds from the first frame."""
    named_time: float
    """As the shot-detector counts: later, if the source says that the frame before lasts well past this."""
    seconds: float
    frame: av.VideoFrame
    """8-bit 4:2:0 in the limited range, and not the decoder's, so it may be drawn on."""


class Projector:
    def __init__(self, stream: av.VideoStream, width: int, height: int) -> None:
        self._stream = stream
        self._size = (width, height)
        self._frame_seconds = 1 / frame_rate_of(stream)
        self._clock = StreamClock(stream, self._frame_seconds)
        self._reformatter = VideoReformatter()
        # AVI stamps packets in decoding order, so the nth frame takes the nth stamp.
        self._stamps: list[int] | None = [] if stream.container.format.name == "avi" else None
        self._earliest = 0.0
        self.origin: Fraction | None = None
        """The first displayed frame, in seconds on the container's clock."""
        self.aspect: float | None = None
        """That frame's width over its height, as it is displayed."""
        self.end = 0.0
        """When the last frame so far stops being shown."""

    def show(self, packet: av.Packet[av.VideoStream] | None) -> Iterator[Shown]:
        """The frames that a packet releases, or with None the last ones."""
        if packet is not None:
            stamp = self._clock.restamp(packet)
            if self._stamps is not None:
                push = heapq.heappush if len(self._stamps) < MAX_REORDER else heapq.heappushpop
                push(self._stamps, stamp)
        try:
            frames = self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            return  # the frame before is held
        for frame in frames:
            if frame.pts is not None:
                yield self._timed(frame, heapq.heappop(self._stamps) if self._stamps else frame.pts)

    def _timed(self, frame: av.VideoFrame, stamp: int) -> Shown:
        tick = self._clock.tick
        if self.origin is None:
            aspect = float(self._stream.sample_aspect_ratio or 1) * frame.width / frame.height
            self.origin, self.aspect = stamp * tick, 1 / aspect if quarter_turns(frame) % 2 else aspect
        seconds = float(frame.duration * tick) or self._frame_seconds
        time = max(float(stamp * tick - self.origin), self._earliest)
        named_time = max(time, self.end - seconds / 2)
        self._earliest, self.end = time + _MIN_STEP_SECONDS, named_time + seconds
        return Shown(time, named_time, seconds, self._displayed(frame))

    def _displayed(self, frame: av.VideoFrame) -> av.VideoFrame:
        planar = self._reformatter.reformat(
            frame,
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709 if frame.format.is_rgb or frame.format.has_palette else None,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        displayed = av.VideoFrame(*self._size, "yuv420p")
        displayed.colorspace = planar.colorspace
        displayed.color_primaries, displayed.color_trc = frame.color_primaries, frame.color_trc
        for source, plane in zip(planar.planes, displayed.planes, strict=True):
            upright = np.rot90(plane_array(source)[one_field(frame)], quarter_turns(frame))
            shrinks = upright.shape[0] >= 2 * plane.height  # by so much that interpolation would alias
            kind = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
            plane_array(plane)[:] = cv2.resize(upright, (plane.width, plane.height), interpolation=kind)
        return displayed
