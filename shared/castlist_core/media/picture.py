"""A decoded frame, of which only the parts that are asked for are converted."""

from collections.abc import Callable
from typing import cast

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from castlist_core.records.arrays import Floats, Image
from castlist_core.records.footage import Display

_PLANAR = {f"yuv{full}{chroma}p" for full in ("", "j") for chroma in ("411", "420", "422", "444")}

# Each keeps its scaler from one call to the next.
_to_planar = VideoReformatter()
_to_bgr = VideoReformatter()


class Picture:
    """Coordinates are displayed pixels: square, and after rotation. A box is x, y, width and height.

    Colour pictures are (height, width, 3) BGR, and both sides must be even.
    """

    def __init__(self, frame: VideoFrame, display: Display) -> None:
        self.width, self.height = display.width, display.height
        rows = one_field(frame)
        self._frame = planar(frame)
        planes = (np.rot90(plane_array(plane)[rows], display.quarter_turns) for plane in self._frame.planes)
        self._planes = [np.ascontiguousarray(plane) if display.quarter_turns else plane for plane in planes]

    def whole(self, width: int, height: int) -> Image:
        return self._bgr(cv2.resize, width, height)

    def colour(self, box: Floats, width: int, height: int) -> Image:
        """Past the picture's edge, the edge repeats."""
        return self._bgr(lambda plane, size: self._part(plane, box, *size), width, height)

    def grey(self, box: Floats, width: int, height: int) -> Image:
        return self._part(self._planes[0], box, width, height)

    def _bgr(self, scale: Callable[[Image, tuple[int, int]], Image], width: int, height: int) -> Image:
        small = VideoFrame(width, height, "yuv420p")
        small.colorspace, small.color_range = self._frame.colorspace, self._frame.color_range
        for source, plane in zip(self._planes, small.planes, strict=True):
            plane_array(plane)[:] = scale(source, (plane.width, plane.height))
        return _to_bgr.reformat(small, format="bgr24", threads=1).to_ndarray()

    def _part(self, plane: Image, box: Floats, width: int, height: int) -> Image:
        across, down = plane.shape[1] / self.width, plane.shape[0] / self.height
        step_x, step_y = box[2] * across / width, box[3] * down / height
        left, top = box[0] * across + (step_x - 1) / 2, box[1] * down + (step_y - 1) / 2
        return cv2.warpAffine(
            plane,
            np.array([[step_x, 0, left], [0, step_y, top]]),
            (width, height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )


def quarter_turns(frame: VideoFrame) -> int:
    """Anticlockwise, from the frame as it is decoded to the picture as it is displayed."""
    return round(frame.rotation / 90) % 4


def one_field(frame: VideoFrame) -> slice:
    """The rows to use. Interlaced fields are two moments: they comb what moves, and a cut may part them."""
    return slice(1, None, 2) if frame.interlaced_frame else slice(None)


def planar(frame: VideoFrame) -> VideoFrame:
    """The frame as 8-bit Y, Cb and Cr planes, which most already are."""
    if frame.format.name in _PLANAR:
        return frame
    return _to_planar.reformat(frame, format="yuv420p", interpolation="POINT", threads=1)


def plane_array(plane: VideoPlane) -> Image:
    """(height, width) view of an 8-bit plane."""
    return np.ndarray((plane.height, plane.width), np.uint8, cast(bytes, plane), strides=(plane.line_size, 1))


def even(length: float) -> int:
    return max(2, 2 * round(length / 2))
