"""A reference photograph as footage: one segment of one frame."""

import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from castlist_core.media.jpeg import to_jpeg
from castlist_core.media.picture import even
from castlist_core.records.arrays import Image
from castlist_core.records.base import Span
from castlist_core.records.footage import Clip, Codec, Display, Scan
from castlist_core.records.runs import Segment

_PIXELS = 1024  # along the photograph's longer side
_CANVAS = 2048  # the detectors miss a face that fills the picture, as a headshot's does
_SHOT = Span(start=0, end=1)


def as_footage(photograph: Image) -> tuple[Clip, Scan]:
    scale = _PIXELS / max(photograph.shape)
    height, width = (even(side * scale) for side in photograph.shape[:2])
    small = cv2.resize(photograph, (width, height), interpolation=cv2.INTER_AREA)
    down, across = (_CANVAS - height) // 2, (_CANVAS - width) // 2
    canvas = cv2.copyMakeBorder(small, down, down, across, across, cv2.BORDER_CONSTANT, value=(128, 128, 128))
    display = Display(width=_CANVAS, height=_CANVAS, quarter_turns=0)
    clip = Clip(
        codec=Codec(
            name="mjpeg",
            width=_CANVAS,
            height=_CANVAS,
            pixel_format="yuvj420p",
            colorspace=Colorspace.ITU601,
            color_range=ColorRange.JPEG,
        ),
        display=display,
        shots=(_SHOT,),
        packets=(to_jpeg(canvas, quality=95),),
        keyframes=np.array([True]),
        times=np.array([_SHOT.start]),
        skippable=np.array([False]),
    )
    scan = Scan(
        seconds=_SHOT.end,
        frame_rate=1,
        timecode=None,
        damaged=(),
        speech=None,
        display=display,
        shots=(_SHOT,),
        segments=(Segment(index=0, start=_SHOT.start, end=_SHOT.end),),
    )
    return clip, scan
