"""Decode a DVD, DVB or Blu-ray track into pictures of dark text on white."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from av.subtitles.subtitle import BitmapSubtitle, SubtitleSet
from numpy.typing import NDArray

from castlist.text_aligner.embedded.decoding import decoded
from castlist.text_aligner.embedded.palettes import Palette, PaletteReader
from castlist_core.records.captions import CaptionTrack

Grey = NDArray[np.uint8]
"""(height, width)"""

_UNTIL_CLEARED = 2**32 - 1  # FFmpeg's end_display_time for a bitmap that stays until the next
_LONGEST_SECONDS = 10.0  # a bitmap that has no end of its own and stays longer has lost its clearing
_LEAST_CONTRAST = 24  # grey levels; a bitmap with less is an empty box, or the far end of a fade
_MARGIN = 10  # pixels; Tesseract misreads text that touches the edge
_SMALL_LINE = 26  # pixels; lines that are lower, as on a DVD, are read better enlarged


@dataclass(frozen=True)
class Bitmap:
    start: float
    end: float
    picture: Grey


def bitmaps(track: CaptionTrack) -> Iterator[Bitmap]:
    """What the track shows, in order. A picture that is sent again while it is up counts once."""
    palettes = PaletteReader()
    # A DVD keeps its colours in the IFO file, so a bare VOB has none and FFmpeg makes some up.
    has_colours = track.codec != "dvdsub" or b"palette:" in (track.extradata or b"")
    showing: Bitmap | None = None
    for caption, shown in decoded(track):
        start = caption.start + shown.start_display_time / 1000
        if shown.start_display_time < shown.end_display_time < _UNTIL_CLEARED:
            end = caption.start + shown.end_display_time / 1000
        else:
            end = start + (caption.seconds or math.inf)
        picture = _picture(shown, palettes, has_colours)
        is_same = showing and picture is not None and np.array_equal(picture, showing.picture)
        if showing and is_same and start <= showing.end:
            showing = replace(showing, end=end)
            continue
        if showing:
            yield _ended(showing, start)
        showing = None if picture is None else Bitmap(start, end, picture)
    if showing:
        yield _ended(showing, math.inf)


def _ended(bitmap: Bitmap, replaced_at: float) -> Bitmap:
    end = bitmap.end if math.isfinite(bitmap.end) else bitmap.start + _LONGEST_SECONDS
    return replace(bitmap, end=min(end, replaced_at))


def _picture(shown: SubtitleSet, palettes: PaletteReader, has_colours: bool) -> Grey | None:
    """The regions that hold text, one under another."""
    regions = zip(shown, palettes.read(shown), strict=False)
    placed = [
        ((region.y, region.x), ink)
        for region, palette in regions
        if isinstance(region, BitmapSubtitle) and (ink := _ink(region, palette, has_colours)) is not None
    ]
    if not placed:
        return None
    inks = [ink for _, ink in sorted(placed, key=lambda pair: pair[0])]
    width = max(ink.shape[1] for ink in inks) + _MARGIN
    page = np.vstack([np.pad(ink, ((_MARGIN, _MARGIN), (_MARGIN, width - ink.shape[1]))) for ink in inks])
    if _tallest_line(page) < _SMALL_LINE:
        page = np.asarray(cv2.resize(page, None, fx=2, fy=2, interpolation=cv2.INTER_LINEAR), np.uint8)
    return 255 - page


def _ink(region: BitmapSubtitle, palette: Palette, has_colours: bool) -> Grey | None:
    """The letters without their outline or box, light on black and cropped. None if there are none."""
    if not (region.planes and region.width and region.height):
        return None
    plane = memoryview(region.planes[0])
    colours = np.frombuffer(plane, np.uint8).reshape(region.height, region.width)
    ink = cv2.LUT(colours, palette.light if has_colours else _innermost(colours, palette))
    if np.ptp(ink) < _LEAST_CONTRAST:
        return None
    cv2.normalize(ink, ink, 0, 255, cv2.NORM_MINMAX)
    x, y, width, height = cv2.boundingRect((ink > 127).astype(np.uint8))
    inside = ink[y : y + height, x : x + width] > 127
    if not inside.all() and inside[[0, -1]].all() and inside[:, [0, -1]].all():  # dark letters in a light box
        return np.asarray(255 - ink[y : y + height, x : x + width], np.uint8)
    return np.asarray(ink[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1], np.uint8)


def _innermost(colours: Grey, palette: Palette) -> Grey:
    """(256,) white for the colour that lies deepest inside the others, which is the letters' own."""
    solid = np.pad(cv2.LUT(colours, palette.opacity) > 0, 1)
    area = np.bincount(colours[solid[1:-1, 1:-1]], minlength=256)
    depth = cv2.distanceTransform(solid.astype(np.uint8), cv2.DIST_L1, 3)[1:-1, 1:-1]
    mean_depth = np.bincount(colours.ravel(), depth.ravel(), minlength=256) / area.clip(min=1)
    light = np.zeros(256, np.uint8)
    light[mean_depth.argmax()] = 255
    return light


def _tallest_line(ink: Grey) -> int:
    edges = np.flatnonzero(np.diff(ink.max(axis=1) > 127))  # the margins are blank, so edges pair up
    return int((edges[1::2] - edges[0::2]).max())
