"""Footage with boundaries at known frames: real shots, joined by cuts and fades, with flashes and pans."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import cv2
import numpy as np

from castlist_core.records.arrays import Image

RATE = 25
_SIZE = (640, 360)
_FADE_FRAMES = 10
_MIN_FRAMES = 40

Boundary = tuple[int, int]
"""The first and the last frame at which it may be reported."""


def unbroken_stretches(video: Path, spans: Sequence[tuple[float, float]]) -> list[list[Image]]:
    """The frames inside each span that is long enough. A face's track is a span with no cut in it."""
    stretches: list[list[Image]] = []
    with av.open(video) as container:
        frames = container.decode(video=0)
        for start, end in spans:
            inside = itertools.takewhile(lambda frame, end=end: frame.time < end, frames)  # type: ignore[misc]
            kept = [
                f.to_ndarray(format="bgr24", width=_SIZE[0], height=_SIZE[1])
                for f in inside
                if (f.time or 0) > start
            ]
            if len(kept) >= _MIN_FRAMES:
                stretches.append(kept[: 2 * _MIN_FRAMES])
    return stretches


def splice(stretches: list[list[Image]], path: Path, seed: int, options: dict[str, str]) -> list[Boundary]:
    boundaries: list[Boundary] = []
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate=RATE, options={"preset": "veryfast", **options})
        stream.codec_context.width, stream.codec_context.height = _SIZE
        for picture in _edit(stretches, np.random.default_rng(seed), boundaries):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        container.mux(stream.encode())
    return boundaries


def _edit(
    stretches: list[list[Image]], random: np.random.Generator, boundaries: list[Boundary]
) -> Iterator[Image]:
    fades = [False, *(random.random(len(stretches) - 1) < 0.2), False]
    ramp = np.linspace(0, 1, _FADE_FRAMES, endpoint=False)
    count = 0
    for place, index in enumerate(random.permutation(len(stretches))):
        shot = _disturbed(stretches[index], random)
        levels = np.ones(len(shot))
        if fades[place]:
            levels[:_FADE_FRAMES] = ramp
        if fades[place + 1]:
            levels[-_FADE_FRAMES:] = ramp[::-1]
        if place:
            slack = _FADE_FRAMES if fades[place] else 1
            boundaries.append((count - slack, count + slack))
        count += len(shot)
        yield from (
            cv2.convertScaleAbs(frame, alpha=level) for frame, level in zip(shot, levels, strict=True)
        )


def _disturbed(frames: list[Image], random: np.random.Generator) -> list[Image]:
    """A quarter of the shots get a flash, and a quarter a pan across the whole picture in half a second."""
    middle, kind = len(frames) // 2, random.integers(4)
    if kind == 0:
        lit = range(middle, middle + random.integers(1, 3))
        return [cv2.convertScaleAbs(f, alpha=1.6, beta=90) if n in lit else f for n, f in enumerate(frames)]
    if kind == 1:
        shifts = (1 - np.cos(np.pi * ((np.arange(len(frames)) - middle + 6) / 12).clip(0, 1))) / 2 * _SIZE[0]
        return [np.roll(frame, round(shift), axis=1) for frame, shift in zip(frames, shifts, strict=True)]
    return frames
