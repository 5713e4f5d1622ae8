"""Keep the subtitle tracks that go by during the one read of the source.

Packets are kept as they are. They are already compact, and what is not decoded cannot fail the scan.
"""

from dataclasses import dataclass, field
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from castlist_core.records.captions import Caption, Captions, CaptionTrack

MAX_BYTES = 128 << 20  # of all tracks together: several Blu-ray tracks of a film, or dozens from a DVD
_PACKET_BYTES = 256  # about what a packet costs in memory besides its content, so tiny ones count too


@dataclass
class _Track:
    stream: Stream
    packets: list[tuple[float, float | None, bytes]] = field(default_factory=list)
    """Start on the container's clock, length and content."""
    size: int = 0
    too_large: bool = False

    @property
    def is_bitmap(self) -> bool:
        return bool(self.stream.codec_context and self.stream.codec_context.codec.bitmap_sub)

    @property
    def is_default(self) -> bool:
        return Disposition.default in self.stream.disposition


class CaptionReader:
    def __init__(self, container: InputContainer, max_bytes: int = MAX_BYTES) -> None:
        self._tracks = {stream.index: _Track(stream) for stream in container.streams.subtitles}
        self._max_bytes = max_bytes

    def read(self, packet: av.Packet[Any], shift: float = 0.0) -> None:
        """Keep the packet if it is a subtitle's.

        `shift` is the seconds that the picture's clock adds to its timestamps at this point of the file.
        Subtitles are too sparse to tell a jump in the timestamps from a silence by themselves.
        """
        track = self._tracks.get(packet.stream_index)
        if track is None or track.too_large or not track.stream.codec_context:
            return
        if packet.pts is not None:
            start = float(packet.pts * packet.time_base) + shift
        elif track.packets:
            start = track.packets[-1][0]  # it continues the packet before
        else:
            return
        seconds = float(packet.duration * packet.time_base) if packet.duration else None
        track.packets.append((start, seconds, bytes(packet)))
        track.size += packet.size + _PACKET_BYTES
        while sum(kept.size for kept in self._tracks.values()) > self._max_bytes:
            self._drop_a_track()

    def captions(self, origin: float, end: float) -> Captions:
        """What was kept. `origin` is the first displayed frame, and `end` counts from it."""
        return Captions(tracks=tuple(_stored(track, origin) for track in self._tracks.values()), end=end)

    def _drop_a_track(self) -> None:
        """Give up a track that takes most of the room, or else the one least likely to be asked for."""
        track = max(
            (track for track in self._tracks.values() if track.size),
            key=lambda t: (2 * t.size > self._max_bytes, t.is_bitmap, not t.is_default, t.stream.index),
        )
        track.packets, track.size, track.too_large = [], 0, True


def _stored(track: _Track, origin: float) -> CaptionTrack:
    stream, context = track.stream, track.stream.codec_context
    tags = {key.lower(): value for key, value in stream.metadata.items()}
    # A DVB stream lists a language for each of its services.
    language = tags.get("language", "").partition(",")[0]
    return CaptionTrack(
        language=None if language in ("", "und") else language,
        title=tags.get("title") or tags.get("name"),
        default=track.is_default,
        forced=Disposition.forced in stream.disposition,
        hearing_impaired=Disposition.hearing_impaired in stream.disposition,
        codec=context.name if context else None,
        extradata=context.extradata if context else None,
        bitmap=track.is_bitmap,
        captions=tuple(
            Caption(start=start - origin, seconds=seconds, content=content)
            for start, seconds, content in track.packets
        ),
        too_large=track.too_large,
    )
