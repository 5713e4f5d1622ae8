"""The source's sound in the MP4: copied where that can hold it, and encoded where not."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import cast

import av
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer

from castlist_core.media.clock import StreamClock

_COPIED = {"aac", "mp3", "ac3", "eac3", "opus", "flac", "alac"}
_PACKET_SECONDS = 0.032  # for a packet that does not state its length
_PRIMING_SECONDS = 0.1  # kept from before the first frame, since a decoder needs a run-up; it is not played
_SAMPLE_RATE = 48_000
_BITS_PER_CHANNEL = 80_000  # a second
_LAYOUTS = {1: "mono", 6: "5.1", 8: "7.1"}  # by channels; any other number is mixed to stereo
_DRIFT_SAMPLES = _SAMPLE_RATE // 20  # timestamps are believed over the count of samples once this far off

Packets = list[av.Packet[av.AudioStream]]


class SoundTrack(ABC):
    def __init__(self, source: av.AudioStream, stream: av.AudioStream) -> None:
        self._clock = StreamClock(source, _PACKET_SECONDS)
        self._stream = stream
        stream.disposition = source.disposition
        if source.language:
            stream.metadata["language"] = source.language

    @abstractmethod
    def carry(self, packet: av.Packet[av.AudioStream], origin: Fraction) -> Packets:
        """What to mux. `origin` is the first displayed frame, in seconds on the container's clock."""

    def finish(self) -> Packets:
        return []


def sound_track(source: av.AudioStream, output: OutputContainer) -> SoundTrack:
    """Adds its stream to the output."""
    kind = _Copied if source.codec_context.codec.canonical_name in _COPIED else _Encoded
    return kind(source, output)


class _Copied(SoundTrack):
    def __init__(self, source: av.AudioStream, output: OutputContainer) -> None:
        super().__init__(source, output.add_stream_from_template(source, opaque=True))
        # Broadcast AAC has a header on each packet, which the muxer does not remove for a fragmented file.
        is_aac = source.codec_context.name == "aac"
        self._filter = BitStreamFilterContext("aac_adtstoasc" if is_aac else "null", source)
        self._earliest = -round(_PRIMING_SECONDS / self._clock.tick)

    def carry(self, packet: av.Packet[av.AudioStream], origin: Fraction) -> Packets:
        tick = self._clock.tick
        stamp = self._clock.restamp(packet) - round(origin / tick)
        if stamp < self._earliest:
            return []
        packet.pts = packet.dts = stamp
        self._earliest = stamp + (packet.duration or 0) // 2 + 1  # the muxer refuses a step back
        try:
            packets = cast(Packets, self._filter.filter(packet))
        except av.FFmpegError:
            return []  # it leaves a moment of silence
        for copy in packets:
            copy.stream, copy.time_base = self._stream, tick
        return packets


class _Encoded(SoundTrack):
    def __init__(self, source: av.AudioStream, output: OutputContainer) -> None:
        stream = output.add_stream("aac", _SAMPLE_RATE, options={"aac_coder": "fast"})
        encoder = stream.codec_context
        encoder.layout = _LAYOUTS.get(source.codec_context.channels, "stereo")
        encoder.bit_rate = _BITS_PER_CHANNEL * encoder.channels
        super().__init__(source, stream)
        self._resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}
        """By form: a broadcast changes between stereo and 5.1, and a resampler takes only one."""
        self._due: int | None = None

    def carry(self, packet: av.Packet[av.AudioStream], origin: Fraction) -> Packets:
        sample = round((self._clock.restamp(packet) * self._clock.tick - origin) * _SAMPLE_RATE)
        try:
            frames = packet.decode()
        except av.FFmpegError:
            return []  # it leaves a moment of silence
        if sample < (self._due or 0) - _DRIFT_SAMPLES:
            return []
        if self._due is None or sample > self._due + _DRIFT_SAMPLES:
            self._due = sample
        packets = []
        for frame in frames:
            for resampled in self._resampled(frame):
                resampled.pts, resampled.time_base = self._due, Fraction(1, _SAMPLE_RATE)
                self._due += resampled.samples
                packets += self._stream.encode(resampled)
        return packets

    def finish(self) -> Packets:
        return self._stream.encode(None)

    def _resampled(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        form = (frame.format.name, frame.layout.name, frame.sample_rate)
        if form not in self._resamplers:
            layout = self._stream.codec_context.layout
            self._resamplers[form] = av.AudioResampler("fltp", layout, _SAMPLE_RATE)
        frame.pts = None
        return self._resamplers[form].resample(frame)
