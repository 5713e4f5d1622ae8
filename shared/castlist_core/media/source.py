"""Opening a user's video, safely."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition

from castlist_core.errors import RefusedInput
from castlist_core.records.footage import Codec

# Only containers that hold their own media. Playlists and concat lists would open other files or addresses.
_CONTAINERS = (
    "mov,matroska,mpegts,mpeg,mxf,avi,asf,flv,ogg,dv,gxf,wtv,nut,rm,ivf,yuv4mpegpipe,wav,mp3,flac,aac"
)
_OPTIONS = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
# A VOB has no list of its tracks, and its subtitles are found only with their first cue.
_LONG_PROBE = {"analyzeduration": "300000000", "probesize": "200000000"}  # microseconds, bytes
# PyAV reads a tag as UTF-8, and gives each byte that is not as a lone surrogate, which cannot be stored.
# No container says what such a byte means. Windows-1252, which includes Latin-1, is the likeliest.
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}

MAX_PIXELS = 8192 * 4352


@contextmanager
def open_source(file: BinaryIO, name: str) -> Iterator[InputContainer]:
    """The tags of the container and of its streams are valid text, whatever bytes the file has there."""
    try:
        container = _open(file, _OPTIONS)
        if container.format.name == "mpeg":
            container.close()
            file.seek(0)
            container = _open(file, _OPTIONS | _LONG_PROBE)
    except av.FFmpegError as error:
        raise RefusedInput(
            name, "it is not a video that can be read, or its start or index is missing"
        ) from error
    with container:
        for tags in _tags_of(container):
            tags.update({key: value.translate(_STRAY_BYTES) for key, value in tags.items()})
        yield container


def _open(file: BinaryIO, options: dict[str, str]) -> InputContainer:
    return av.open(file, "r", container_options=options, buffer_size=1 << 18)


def _tags_of(container: InputContainer) -> list[dict[str, str]]:
    return [container.metadata, *(stream.metadata for stream in container.streams)]


def picture_stream(container: InputContainer, name: str) -> av.VideoStream:
    """The largest moving picture. Cover art is none."""
    streams = [
        stream for stream in container.streams.video if Disposition.attached_pic not in stream.disposition
    ]
    if not streams:
        raise RefusedInput(name, "it has no picture")
    decodable = [stream for stream in streams if stream.codec_context and stream.codec_context.width]
    if not decodable:
        raise RefusedInput(name, "its picture is in a format that cannot be decoded")
    stream = max(decodable, key=lambda stream: stream.codec_context.width * stream.codec_context.height)
    width, height = stream.codec_context.width, stream.codec_context.height
    if width * height > MAX_PIXELS:
        raise RefusedInput(name, f"its picture of {width}x{height} is larger than 8K")
    return stream


def packets_of(container: InputContainer) -> Iterator[av.Packet[Any]]:
    """Every stream's, up to the end or to where the file can no longer be read."""
    with suppress(av.FFmpegError):
        yield from (packet for packet in container.demux() if packet.size)


def frame_rate_of(stream: av.VideoStream) -> float:
    return float(stream.guessed_rate or stream.average_rate or 25)


def states_length(container: InputContainer) -> bool:
    """MPEG-TS and PS have no header. FFmpeg gives them the length of whatever is there."""
    return bool(container.duration) and container.format.name not in ("mpegts", "mpeg")


def timecode_of(container: InputContainer) -> str | None:
    tags = _tags_of(container)
    return next((value for tag in tags for key, value in tag.items() if key.lower() == "timecode"), None)


def codec_of(stream: av.VideoStream) -> Codec:
    context = stream.codec_context
    return Codec(
        name=context.name,
        tag=context.codec_tag,
        extradata=context.extradata,
        width=context.width,
        height=context.height,
        pixel_format=context.pix_fmt,
        bits_per_sample=context.bits_per_coded_sample,
        colorspace=context.colorspace,
        color_range=context.color_range,
    )
