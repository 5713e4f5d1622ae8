"""Small videos with subtitle tracks, made for a test."""

import io
import struct
from dataclasses import dataclass, field
from fractions import Fraction

import av
import cv2
import numpy as np
from av.stream import Disposition

from castlist.shot_detector.captions import MAX_BYTES, CaptionReader
from castlist_core.media.source import open_source
from castlist_core.records.base import pack, unpack
from castlist_core.records.captions import Captions

MILLISECOND = Fraction(1, 1000)
SCREEN = (720, 576)
CLEAR, OUTLINE, FILL = 0, 1, 2
_PGS_PALETTE = bytes([CLEAR, 16, 128, 128, 0, OUTLINE, 16, 128, 128, 255, FILL, 235, 128, 128, 255])


@dataclass
class Track:
    codec: str
    packets: list
    """(start, seconds or None, content)"""
    tags: dict = field(default_factory=lambda: {"language": "eng"})
    disposition: Disposition | None = None


def write(tracks, container="matroska"):
    """A file that holds the tracks and one frame."""
    file = io.BytesIO()
    with av.open(file, "w", format=container) as output:
        picture = output.add_stream(
            "libvpx" if container == "webm" else "mpeg4", rate=25, width=16, height=16
        )
        packets = []
        for track in tracks:
            stream = output.add_mux_stream(track.codec)
            stream.metadata.update(track.tags)
            if track.disposition:
                stream.disposition = track.disposition
            for start, seconds, content in track.packets:
                packet = av.Packet(content)
                packet.stream, packet.time_base = stream, MILLISECOND
                packet.pts = packet.dts = round(start * 1000)
                packet.duration = round((seconds or 0) * 1000)
                packets.append(packet)
        frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
        output.mux([*picture.encode(frame), *picture.encode()])
        output.mux(sorted(packets, key=lambda packet: packet.pts))
    return file.getvalue()


def scanned(video, origin=0.0, end=3600.0, shift=0.0, max_bytes=MAX_BYTES):
    """The video's captions, as they come back from the store."""
    with open_source(io.BytesIO(video), "video") as container:
        reader = CaptionReader(container, max_bytes)
        for packet in container.demux():
            if packet.size:
                reader.read(packet, shift)
        return unpack(pack(reader.captions(origin, end)), Captions)


def lettering(text):
    """(height, width) colour indices of outlined text."""
    lines = text.split("\n")
    canvas = np.zeros((44 * len(lines) + 8, 640), np.uint8)
    for row, line in enumerate(lines):
        cv2.putText(canvas, line, (12, 36 + 44 * row), cv2.FONT_HERSHEY_SIMPLEX, 1.0, 255, 1)
    fill = (canvas > 110).astype(np.uint8)
    return cv2.dilate(fill, np.ones((5, 5), np.uint8)) + fill


def pgs(colours=None, palette=_PGS_PALETTE, screen=SCREEN):
    """A Blu-ray display set that shows the bitmap, or clears the screen."""

    def segment(kind, body=b""):
        return struct.pack(">BH", kind, len(body)) + body

    composition = struct.pack(">HHBHBBB", *screen, 0x10, 0, 0x80, 0, 0)
    if colours is None:
        return segment(0x16, composition + b"\0") + segment(0x80)
    height, width = colours.shape
    coded = b"".join(map(_run_lengths, colours))
    return (
        segment(0x16, composition + struct.pack(">BHBBHH", 1, 0, 0, 0, 20, screen[1] - height - 20))
        + segment(0x14, b"\0\0" + palette)
        + segment(0x15, b"\0\0\0\xc0" + struct.pack(">IHH", len(coded) + 4, width, height)[1:] + coded)
        + segment(0x80)
    )


def _run_lengths(row):
    starts = np.flatnonzero(np.diff(row.astype(int), prepend=-1))
    runs = zip(np.diff(starts, append=len(row)).tolist(), row[starts].tolist(), strict=True)
    codes = (
        bytes([colour] * length) if colour and length < 4 else struct.pack(">BHB", 0, 0xC000 | length, colour)
        for length, colour in runs
    )
    return b"".join(codes) + b"\0\0"


def bitmap_track(codec, cues):
    """A track of (start, end, text), which FFmpeg converts from Blu-ray's format to the others."""
    convert = _converter(codec)
    packets = []
    for start, end, text in cues:
        packets.append((start, None, convert(pgs(lettering(text)), end - start)))
        if codec != "dvd_subtitle":  # a DVD's bitmap holds its own end
            packets.append((end, None, convert(pgs(), 0)))
    return Track(codec, packets)


def _converter(codec):
    if codec == "hdmv_pgs_subtitle":
        return lambda display_set, seconds: display_set
    decoder = av.CodecContext.create("pgssub", "r")
    encoder = av.CodecContext.create(codec, "w")  # one for the track, as DVB numbers its pages
    encoder.time_base = MILLISECOND

    def convert(display_set, seconds):
        shown = decoder.decode2(av.Packet(display_set))
        shown.end_display_time = round(seconds * 1000)
        return bytes(encoder.encode_subtitle(shown))

    return convert
