"""Decoding packets that have no container."""

import math
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, cast

import av
from av import VideoCodecContext, VideoFrame
from av.packet import PacketSideData, packet_sidedata_type_from_literal

from castlist_core.media.picture import Picture
from castlist_core.records.footage import Clip, Codec


class Decoder:
    """Gives each frame the number of its packet as `pts`, whatever the source's timestamps were."""

    def __init__(self, codec: Codec) -> None:
        context = cast(VideoCodecContext, av.CodecContext.create(codec.name, "r"))
        context.width, context.height = codec.width, codec.height
        context.extradata = codec.extradata
        context.bits_per_coded_sample = codec.bits_per_sample
        context.colorspace, context.color_range = codec.colorspace, codec.color_range
        context.thread_count = 1
        # Little is built on B-frames, so what they lose by this does not grow.
        context.options = {"skip_loop_filter": "bidir"}
        if codec.tag:
            context.codec_tag = codec.tag
        if codec.pixel_format:
            context.pix_fmt = codec.pixel_format
        self._context = context

    def decode(
        self, number: int, content: bytes, palette: bytes | None, *, keyframe: bool, skippable: bool = False
    ) -> list[VideoFrame]:
        packet: av.Packet[Any] = av.Packet(len(content))
        packet.update(content)  # unlike Packet(content), this has the padding that decoders read into
        packet.pts, packet.is_keyframe = number, keyframe
        if palette:
            colours = PacketSideData(packet_sidedata_type_from_literal("palette"), len(palette))  # type: ignore[call-arg]
            colours.update(palette)
            packet.set_sidedata(colours)
        self._context.skip_frame = "NONREF" if skippable else "DEFAULT"
        return self._frames(packet)

    def flush(self) -> list[VideoFrame]:
        return self._frames(None)

    def _frames(self, packet: av.Packet[av.VideoStream] | None) -> list[VideoFrame]:
        try:
            return self._context.decode(packet)
        except av.FFmpegError:
            # The scan has reported any damage. The rest are frames that precede an open GOP's keyframe.
            return []


def pictures_of(clip: Clip) -> Iterator[tuple[float, Picture]]:
    """The frames that are to be looked at, with their times, in display order."""
    for frame in _frames_of(clip):
        if frame.pts is not None and not math.isnan(time := float(clip.times[frame.pts])):
            yield time, Picture(frame, clip.display)


def _frames_of(clip: Clip) -> Iterator[VideoFrame]:
    decoder = Decoder(clip.codec)
    for number, (content, palette) in enumerate(zip_longest(clip.packets, clip.palettes)):
        yield from decoder.decode(
            number, content, palette, keyframe=clip.keyframes[number], skippable=clip.skippable[number]
        )
    yield from decoder.flush()
