"""The picture stream as it is read: its packets, and when each is shown."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, cast

import av

from castlist.shot_detector.cuts import CutFinder
from castlist.shot_detector.skipping import Skipper
from castlist_core.media.clock import MAX_REORDER, StreamClock
from castlist_core.media.picture import quarter_turns
from castlist_core.media.source import frame_rate_of
from castlist_core.records.arrays import Image
from castlist_core.records.base import Span
from castlist_core.records.footage import Display

_HOLE_SECONDS = 1.0  # no picture for this long may be lost footage
_INTRA_SECONDS = 0.075  # between the decoded frames of an intra-only codec, at least


class ShotFinder(Protocol):
    """What a way of finding shots is to the scan."""

    cuts: list[float]
    """The time of the first frame of each shot after the first."""
    settled: float
    """No cut will be added before this time."""

    def sample(self, frame: av.VideoFrame) -> Image:
        """All that `add` needs of a frame."""

    def add(self, time: float, sample: Image) -> None:
        """Frames come in display order."""

    def finish(self) -> None: ...


@dataclass
class Coded:
    """One packet of picture."""

    number: int
    content: bytes
    keyframe: bool
    stamp: float
    """Seconds on the container's clock."""
    length: float
    palette: bytes | None
    time: float | None = None
    """Seconds from the first displayed frame. None until it is shown, which some packets never are."""
    skipped: bool = False
    """The decoder was free to pass over it."""


class Sampled(NamedTuple):
    start: float
    """The time at which a shot would begin, if this were its first decoded frame."""
    sample: Image


class Reel:
    """Decodes the packets that matter, once, and holds them until they are let go."""

    def __init__(self, stream: av.VideoStream, finder: ShotFinder) -> None:
        self._stream = stream
        self._sample = finder.sample
        # The papers' finders compare every frame with the one before.
        self._differ = finder.differ if isinstance(finder, CutFinder) else None
        self.frame_rate = frame_rate_of(stream)
        self.clock = StreamClock(stream, 1 / self.frame_rate)
        stream.codec_context.thread_count = 1
        stream.codec_context.options = {"skip_loop_filter": "all"}  # it changes no thumbnail
        # AVI stamps packets in decoding order, so no frame is skipped, and the nth takes the nth stamp.
        self._stamps: list[float] | None = [] if stream.container.format.name == "avi" else None
        self._intra_only = stream.codec_context.codec.intra_only
        self._skipper = Skipper()
        self._passed: list[tuple[Coded, av.Packet[av.VideoStream]]] = []
        self._last: Image | None = None
        self._palette: bytes | None = None
        self._count = 0
        self._damaged_from: float | None = None
        self.held: list[Coded] = []
        self.held_bytes = 0
        self.origin: float | None = None
        """The first displayed frame, on the container's clock."""
        self.display: Display | None = None
        self.end = 0.0
        """When the last frame so far stops being shown."""
        self.damaged: list[Span] = []
        self.holes: list[Span] = []
        """Times with no picture: lost footage, or a frame that is held."""

    def decode(self, packet: av.Packet[av.VideoStream]) -> Iterator[Sampled]:
        """The frames that this packet releases."""
        stamp, length = self.clock.place(packet), self.clock.length(packet)
        if packet.has_sidedata("palette"):  # it comes only when it changes
            self._palette = bytes(packet.get_sidedata("palette"))
        coded = Coded(self._count, b"", packet.is_keyframe, stamp, length, self._palette)
        self.held.append(coded)
        packet.pts, packet.dts = self._count, None
        self._count += 1
        if self._intra_only and self._differ:
            self._passed.append((coded, packet))
            return self._catch_up() if self._is_due(coded) else iter(())
        if self._stamps is not None:
            push = heapq.heappush if len(self._stamps) < MAX_REORDER else heapq.heappushpop
            push(self._stamps, stamp)
        elif self._differ:
            coded.skipped = self._skipper.may_skip(stamp, packet.size, keyframe=packet.is_keyframe)
            self._stream.codec_context.skip_frame = "NONREF" if coded.skipped else "DEFAULT"
        return map(self._show, self._samples(coded, packet))

    def finish(self) -> Iterator[Sampled]:
        if self._passed:
            yield from self._catch_up()
        yield from map(self._show, self._samples(None, None))
        self._recover(self.end)

    def let_go(self, before: int) -> None:
        del self.held[: before - self.held[0].number]
        self.held_bytes = sum(len(coded.content) for coded in self.held)

    def _is_due(self, coded: Coded) -> bool:
        return self.origin is None or coded.stamp + coded.length - self.origin - self.end > _INTRA_SECONDS

    def _catch_up(self) -> Iterator[Sampled]:
        """Of an intra-only codec, decode the newest packet, and the earlier ones if the picture changed."""
        *earlier, newest = self._passed
        self._passed = []
        frames = self._samples(*newest)
        if not frames or self._last is None or (self._differ and self._differ(self._last, frames[0][1])):
            frames = [frame for passed in earlier for frame in self._samples(*passed)] + frames
        return map(self._show, frames)

    def _samples(
        self, coded: Coded | None, packet: av.Packet[av.VideoStream] | None
    ) -> list[tuple[av.VideoFrame, Image]]:
        if coded and packet:
            coded.content = bytes(packet)
            self.held_bytes += packet.size
        try:
            frames = self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            self._spoil(self.end)
            return []
        return [(f, self._sample(f)) for f in frames if f.pts is not None and f.pts >= self.held[0].number]

    def _show(self, decoded: tuple[av.VideoFrame, Image]) -> Sampled:
        frame, self._last = decoded
        coded = self.held[cast(int, frame.pts) - self.held[0].number]
        stamp = heapq.heappop(self._stamps) if self._stamps else coded.stamp
        if self.origin is None:
            self.origin, self.display = stamp, _display(self._stream, frame)
            self._damaged_from = None  # a recording may begin in the middle of a GOP
        time = round(max(stamp - self.origin, self.end - coded.length / 2), 6)
        gap = time - self.end
        self._skipper.note_gap(stamp, gap + coded.length)
        if gap > _HOLE_SECONDS:
            self.holes.append(Span(start=self.end, end=time))
        if frame.is_corrupt:
            self._spoil(time)
        elif frame.key_frame:
            self._recover(time)
        coded.time, self.end = time, time + coded.length
        # Of a cut that falls among skipped frames, the middle one is the best guess.
        skipped = round(gap * self.frame_rate) if gap < _HOLE_SECONDS / 4 else 0
        return Sampled(round(time - skipped // 2 / self.frame_rate, 6), self._last)

    def _spoil(self, time: float) -> None:
        """Every frame up to the next keyframe may be built on the damaged one."""
        if self._damaged_from is None:
            self._damaged_from = time

    def _recover(self, time: float) -> None:
        if self._damaged_from is not None and time > self._damaged_from:
            self.damaged.append(Span(start=self._damaged_from, end=time))
        self._damaged_from = None


def _display(stream: av.VideoStream, frame: av.VideoFrame) -> Display:
    turns = quarter_turns(frame)
    width, height = round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height
    if turns % 2:
        width, height = height, width
    return Display(width=width, height=height, quarter_turns=turns)
