"""Small videos made for a test."""

from fractions import Fraction

import av
import cv2
import numpy as np

RATE = 25


def scenery(seed, width=320, height=180):
    """A smooth random picture, unlike that of any other seed."""
    cells = np.random.default_rng(seed).integers(20, 235, (6, 10, 3), np.uint8)
    return cv2.resize(cells, (width, height), interpolation=cv2.INTER_CUBIC)


def drifting(seed, frames, speed=1):
    """A shot in which the camera pans by `speed` pixels a frame."""
    return [np.roll(scenery(seed), number * speed, axis=1) for number in range(frames)]


def write_video(
    path,
    pictures,
    codec="libx264",
    options=None,
    first_pts=0,
    container_options=None,
    rotation=0,
    metadata=(),
):
    with av.open(str(path), "w", container_options=container_options) as container:
        stream = container.add_stream(codec, rate=RATE, options=options)
        encoder = stream.codec_context
        encoder.height, encoder.width = pictures[0].shape[:2]
        encoder.pix_fmt = encoder.codec.video_formats[0].name
        container.metadata.update(metadata)
        if rotation:
            stream.set_display_rotation(rotation)
        encoder.bit_rate = 800_000
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts, frame.time_base = first_pts + number, Fraction(1, RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_silence(path, language="und"):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", rate=16000, layout="mono")
        stream.metadata["language"] = language
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.float32), format="fltp", layout="mono")
        frame.sample_rate = 16000
        container.mux([*stream.encode(frame), *stream.encode()])
    return path
