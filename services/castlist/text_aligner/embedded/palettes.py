"""The colours of a decoded subtitle bitmap.

PyAV exposes a bitmap's colour indices but not its palette. FFmpeg's DVB encoder does see the palette,
and writes it out as a plain table (ETSI EN 300 743, the CLUT definition segment). So one small parser
serves every bitmap format.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np
from av.subtitles.subtitle import SubtitleSet
from numpy.typing import NDArray

_SEGMENT = struct.Struct(">xBxxH")  # sync byte, type, page, length
_CLUT = 0x12
_CLUT_HEADER = 2  # bytes: identifier, version
_ENTRY = 6  # bytes: index, flags, Y, Cr, Cb, transparency
_BLACK, _WHITE = 16, 235


@dataclass(frozen=True)
class Palette:
    light: NDArray[np.uint8]
    """(256,) how bright each colour is over black."""
    opacity: NDArray[np.uint8]
    """(256,)"""


class PaletteReader:
    def __init__(self) -> None:
        self._encoder = av.CodecContext.create("dvbsub", "w")
        self._encoder.time_base = Fraction(1, 1000)

    def read(self, shown: SubtitleSet) -> list[Palette]:
        """One for each region, or none if the bitmap is damaged. Zeroes the set's `start_display_time`."""
        shown.start_display_time = 0  # the encoder accepts no other
        try:
            segments = bytes(self._encoder.encode_subtitle(shown))
        except av.FFmpegError:
            return []
        return [_palette(table) for table in _tables(segments)]


def _tables(segments: bytes) -> Iterator[bytes]:
    at = 0
    while at + _SEGMENT.size <= len(segments):
        kind, length = _SEGMENT.unpack_from(segments, at)
        at += _SEGMENT.size
        if kind == _CLUT:
            yield segments[at + _CLUT_HEADER : at + length]
        at += length


def _palette(table: bytes) -> Palette:
    index, _, luma, _, _, transparency = np.frombuffer(table, np.uint8).reshape(-1, _ENTRY).T
    light, opacity = np.zeros((2, 256), np.uint8)
    opacity[index] = 255 - transparency
    light[index] = np.interp(luma, (_BLACK, _WHITE), (0, 1)) * opacity[index]
    return Palette(light, opacity)
