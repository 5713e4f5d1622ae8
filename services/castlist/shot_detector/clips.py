"""Making a segment's clip from the packets that the reel holds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import cast

import av
import numpy as np

from castlist.shot_detector.reel import Coded, Reel
from castlist.shot_detector.segments import looks_in
from castlist_core.media.clip import Decoder
from castlist_core.records.base import Span
from castlist_core.records.footage import Clip, Codec
from castlist_core.settings import SegmentSettings


class ClipCutter:
    """Copies the source's packets. Where keyframes are too far apart, it encodes the looks as JPEG."""

    def __init__(self, reel: Reel, codec: Codec, settings: SegmentSettings, *, every_frame: bool) -> None:
        self._every_frame = every_frame
        self._reel = reel
        self._codec = codec
        self._settings = settings
        self._intra_only = av.Codec(codec.name).intra_only
        self._encoder: _Reencoder | None = None

    def cut(self, shots: Sequence[Span]) -> Clip:
        """The clip of consecutive shots. The reel then lets go of what no later clip needs."""
        assert self._reel.display
        start, end = shots[0].start, shots[-1].end
        looks = self._looks(shots)
        codec, keyframe = self._codec, self._keyframe_before(start)
        if not looks or self._intra_only:
            packets = looks
        elif keyframe and start - (keyframe.time or 0) <= self._settings.max_lead_in_seconds:
            last = max(look.number for look in looks) + 1  # with the second field, if it has one
            packets = [coded for coded in self._reel.held if keyframe.number <= coded.number <= last]
        else:
            self._encoder = self._encoder or _Reencoder(self._codec)
            codec, packets = self._encoder.codec, self._encoder.encode(self._reel.held, looks)
        self._let_go(end)
        looked_at = {look.number for look in looks}
        return Clip(
            codec=codec,
            display=self._reel.display,
            shots=tuple(shots),
            packets=tuple(coded.content for coded in packets),
            palettes=tuple(coded.palette for coded in packets),
            keyframes=np.array([coded.keyframe for coded in packets], bool),
            times=np.array([coded.time if coded.number in looked_at else np.nan for coded in packets]),
            skippable=np.array(
                [(c.skipped or c.time is not None) and c.number not in looked_at for c in packets], bool
            ),
        )

    def _looks(self, shots: Sequence[Span]) -> list[Coded]:
        shown = [coded for coded in self._reel.held if coded.time is not None]
        shown.sort(key=lambda coded: coded.time or 0)
        if self._every_frame:
            return [coded for coded in shown if shots[0].start <= (coded.time or 0) < shots[-1].end]
        times = np.array([coded.time for coded in shown])
        return [shown[i] for shot in shots for i in looks_in(shot, times, self._settings.looks_per_second)]

    def _keyframe_before(self, time: float) -> Coded | None:
        """Where decoding must begin. In an open GOP, frames shown before a keyframe need the one before."""
        held = self._reel.held
        keyframes = (c for c in reversed(held) if c.keyframe and c.time is not None and c.time <= time)
        return next(keyframes, held[0] if held[0].number == 0 else None)

    def _let_go(self, end: float) -> None:
        if keyframe := self._keyframe_before(end):
            if keyframe is not self._reel.held[0]:
                self._encoder = None
            self._reel.let_go(keyframe.number)
        if self._encoder:
            unused = (coded for coded in self._reel.held if coded.time is not None and coded.time >= end)
            if first := next(unused, None):
                self._reel.let_go(min(first.number, self._encoder.next_number))


class _Reencoder:
    """Decodes a long GOP a second time, in full quality, going on from where the last clip ended."""

    def __init__(self, source: Codec) -> None:
        self._decoder = Decoder(source)
        self.next_number = 0
        self.codec = Codec(
            name="mjpeg",
            width=source.width,
            height=source.height,
            pixel_format="yuvj420p",
            colorspace=source.colorspace,
            color_range=av.video.reformatter.ColorRange.JPEG,
        )
        self._jpeg = av.CodecContext.create("mjpeg", "w")
        self._jpeg.width, self._jpeg.height, self._jpeg.pix_fmt = source.width, source.height, "yuvj420p"
        self._jpeg.time_base, self._jpeg.thread_count = Fraction(1), 1
        self._jpeg.qmin = self._jpeg.qmax = 3

    def encode(self, held: Sequence[Coded], looks: Sequence[Coded]) -> list[Coded]:
        wanted = {look.number: look for look in looks}
        encoded: list[Coded] = []
        for frames in self._decoded(held):
            for frame in frames:
                if look := wanted.pop(cast(int, frame.pts), None):
                    encoded.append(replace(look, content=self._as_jpeg(frame), palette=None))
            if not wanted:
                break
        return encoded

    def _decoded(self, held: Sequence[Coded]) -> Iterator[list[av.VideoFrame]]:
        for coded in (coded for coded in held if coded.number >= self.next_number):
            self.next_number = coded.number + 1
            yield self._decoder.decode(coded.number, coded.content, coded.palette, keyframe=coded.keyframe)
        yield self._decoder.flush()

    def _as_jpeg(self, frame: av.VideoFrame) -> bytes:
        frame.pts = None
        return b"".join(map(bytes, self._jpeg.encode(frame)))
