"""The video with the names drawn on, as H.264 in an MP4."""

import io
import json
import math
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer, OutputContainer

from castlist.output.exports.frames import Projector, Shown
from castlist.output.exports.overlay import Overlay
from castlist.output.exports.sound import sound_track
from castlist_core.errors import RefusedInput
from castlist_core.files import replacing
from castlist_core.media.picture import even, plane_array
from castlist_core.media.source import open_source, packets_of, picture_stream
from castlist_core.results.names import heading
from castlist_core.results.result import Result, Video
from castlist_core.results.timecode import clock

_MAX_SIDE = 1920  # pixels. It is a copy for viewing, and this bounds the encoder's time and memory.
_TICKS = 120_000  # a second; a whole number for each frame at every usual rate
_ENCODING = {"preset": "veryfast", "crf": "23", "x264-params": "keyint=120"}
# The header is delayed because AC-3's needs a packet. A fragment's bytes are capped, for it is held whole.
_FRAGMENTED = {"movflags": "frag_keyframe+delay_moov+default_base_moof", "frag_size": str(16 * 2**20)}
_STEP_PACKETS = 32  # between the points at which the work can be dropped
_EARLY_PACKETS = 4096  # of sound, kept until the first frame says where time starts
_SAME_CUT_SECONDS = 1.0  # another encoding of one cut differs in length by a few frames
_SAME_SHAPE = 0.04  # as a share of the aspect ratio; DVD and square pixels differ by 0.023


def write_mp4(
    result: Result, video: BinaryIO, name: str, out: Path, progress: Callable[[float], None] = lambda _: None
) -> None:
    """On all cores. `out` is replaced whole or not at all, and `progress` is told the seconds done.

    Raises RefusedInput if `out` cannot be written, or the video, which is called `name`, is not the result's.
    """
    try:
        with (
            replacing(out) as draft,
            av.open(str(draft), "w", "mp4", container_options={"movflags": "faststart"}) as output,
        ):
            for seconds in _annotate(result, video, name, output, threads=0):
                progress(seconds)
    except OSError as error:
        raise RefusedInput(str(out), f"it cannot be written ({error.strerror})") from error
    except av.FFmpegError as error:
        raise RefusedInput(name, f"it cannot be made into an MP4 ({error.strerror})") from error


def stream_mp4(result: Result, video: BinaryIO, name: str) -> Generator[bytes, None, None]:
    """A fragmented MP4, made on one core as it is asked for. A piece is little work, and may be empty.

    Raises RefusedInput as `write_mp4` does: for the first piece, unless only the video's end shows it.
    """
    pipe = _Pipe()
    with (
        av.open(pipe, "w", "mp4", container_options=_FRAGMENTED) as output,
        closing(_annotate(result, video, name, output, threads=1)) as steps,
    ):
        for _ in steps:
            yield pipe.drain()
    yield pipe.drain()


class _Pipe(io.BytesIO):
    def seekable(self) -> bool:
        return False

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _annotate(
    result: Result, video: BinaryIO, name: str, output: OutputContainer, threads: int
) -> Generator[float, None, None]:
    """Gives the seconds done, now and then. With `threads` of 0, FFmpeg chooses."""
    output.metadata.update(_tags(result))
    with open_source(video, name) as source:
        picture = picture_stream(source, name)
        picture.codec_context.thread_count, picture.codec_context.thread_type = threads, "AUTO"
        _check_length(source, name, result.video)
        copy = _Copy(result, picture, source.streams.audio, output, threads)
        projector = copy.projector
        for count, packet in enumerate(packets_of(source)):
            copy.add(packet)
            if projector.aspect and count % _STEP_PACKETS == 0:
                _check_likeness(projector, name, result.video, ended=False)
                yield projector.end
        copy.finish()
        _check_likeness(projector, name, result.video, ended=True)


class _Copy:
    """The output's streams, and what feeds each."""

    def __init__(
        self,
        result: Result,
        picture: av.VideoStream,
        sounds: Iterable[av.AudioStream],
        output: OutputContainer,
        threads: int,
    ) -> None:
        video = result.video
        scale = min(_MAX_SIDE / max(video.width, video.height), 1)
        width, height = even(video.width * scale), even(video.height * scale)
        self._output, self._picture = output, picture.index
        self.projector = Projector(picture, width, height)
        self._overlay = Overlay(result, width, height)
        rate = Fraction(video.frame_rate).limit_denominator(1001)
        self._stream = output.add_stream("libx264", rate, options=_ENCODING, width=width, height=height)
        encoder = self._stream.codec_context
        encoder.time_base, encoder.thread_count, encoder.thread_type = Fraction(1, _TICKS), threads, "FRAME"
        self._sounds = {
            s.index: sound_track(s, output) for s in sounds if s.codec_context and s.codec_context.channels
        }
        self._waiting: deque[av.Packet[Any]] = deque(maxlen=_EARLY_PACKETS)
        self._lengths: dict[int | None, int] = {}
        """Of the frames in the encoder, by their stamps, in ticks."""

    def add(self, packet: av.Packet[Any]) -> None:
        if packet.stream_index == self._picture:
            for shown in self.projector.show(packet):
                self._draw(shown)
        elif packet.stream_index in self._sounds:
            self._waiting.append(packet)
        self._carry_sound()

    def finish(self) -> None:
        for shown in self.projector.show(None):
            self._draw(shown)
        self._carry_sound()
        self._encode(None)
        for sound in self._sounds.values():
            self._output.mux(sound.finish())

    def _draw(self, shown: Shown) -> None:
        frame, encoder = shown.frame, self._stream.codec_context
        if not encoder.is_open:
            encoder.colorspace, encoder.color_trc = frame.colorspace, frame.color_trc
            encoder.color_primaries = frame.color_primaries
        self._overlay.draw([plane_array(plane) for plane in frame.planes], shown.named_time)
        frame.pts, frame.time_base = round(shown.time * _TICKS), Fraction(1, _TICKS)
        self._lengths[frame.pts] = round(shown.seconds * _TICKS)
        self._encode(frame)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._lengths.pop(packet.pts, 0)
            self._output.mux(packet)

    def _carry_sound(self) -> None:
        while self._waiting and (origin := self.projector.origin) is not None:
            packet = self._waiting.popleft()
            self._output.mux(self._sounds[packet.stream_index].carry(packet, origin))


def _tags(result: Result) -> dict[str, str]:
    tags = {
        "title": result.episode,
        "episode_id": result.episode,
        "show": result.series,
        "comment": json.dumps(heading(result)),
        "timecode": result.video.timecode,
    }
    return {key: value for key, value in tags.items() if value}


def _check_length(source: InputContainer, name: str, video: Video) -> None:
    """Spares the wait where the header already tells. A broadcast stream's length is only a guess."""
    stated = source.duration if source.format.name not in ("mpeg", "mpegts") else None
    if stated and stated / av.time_base < video.seconds - _SAME_CUT_SECONDS:
        raise _another_cut(name, "shorter", video)


def _check_likeness(projector: Projector, name: str, video: Video, *, ended: bool) -> None:
    """Another encoding of the video will do, at any size. On anything else the boxes would be wrong."""
    if not projector.aspect:
        raise RefusedInput(name, "none of its frames can be decoded")
    if not math.isclose(projector.aspect, video.width / video.height, rel_tol=_SAME_SHAPE):
        raise RefusedInput(
            name, f"it is not the shape of the video that was named ({video.width}x{video.height})"
        )
    if projector.end > video.seconds + _SAME_CUT_SECONDS:
        raise _another_cut(name, "longer", video)
    if ended and projector.end < video.seconds - _SAME_CUT_SECONDS:
        raise _another_cut(name, "shorter", video)


def _another_cut(name: str, comparison: str, video: Video) -> RefusedInput:
    return RefusedInput(name, f"it is {comparison} than the video that was named ({clock(video.seconds)})")
