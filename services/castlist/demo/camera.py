"""Film a shot: puppets that sway before a backdrop, seen by a camera that drifts."""

import math
from collections.abc import Iterator, Mapping

import cv2
import numpy as np
from cv2.typing import MatLike

from castlist.demo.puppet import Puppet
from castlist.demo.story import Backdrop, Performer, Placement, Shot
from castlist.demo.voice import jaw_opening

WIDTH, HEIGHT = 640, 360
FRAME_RATE = 25

_PAN_PIXELS = 8
_SWAY_DEGREES = 1.5
_SWAY_SECONDS = 4.0
_LEAN_PIXELS_PER_DEGREE = 2


def film(shot: Shot, puppets: Mapping[Performer, Puppet]) -> Iterator[MatLike]:
    """Each frame of the shot, as (HEIGHT, WIDTH, RGB)."""
    backdrop = _paint(shot.backdrop)
    for number in range(round(shot.start * FRAME_RATE), round(shot.end * FRAME_RATE)):
        time = number / FRAME_RATE
        pan = _PAN_PIXELS * (time - shot.start) / (shot.end - shot.start)
        frame = cv2.getRectSubPix(backdrop, (WIDTH, HEIGHT), (WIDTH / 2 + pan, HEIGHT / 2))
        for placement in shot.placements:
            lines = [line for line in shot.cue if line.speaker is placement.character]
            figure = puppets[placement.character].pose(sum(jaw_opening(line, time) for line in lines))
            frame = _overlay(frame, cv2.warpAffine(figure, _framing(placement, time, pan), (WIDTH, HEIGHT)))
        _mark_as_generated(frame)
        yield frame


def _paint(backdrop: Backdrop) -> MatLike:
    """A picture wide enough to pan across. The same backdrop always has its lights in the same places."""
    rng = np.random.default_rng(backdrop.top)
    width = WIDTH + _PAN_PIXELS + 1
    picture = np.linspace(backdrop.top, backdrop.bottom, HEIGHT + 1)[:, np.newaxis].repeat(width, axis=1)
    for x, y, radius in rng.integers((0, 0, 8), (width, HEIGHT * 2 // 3, 30), size=(28, 3)).tolist():
        disc = np.zeros(picture.shape[:2], np.uint8)
        cv2.circle(disc, (x, y), radius, 1, cv2.FILLED)
        picture[disc > 0] += rng.uniform(0.1, 0.4) * np.array(backdrop.lights)
    return cv2.GaussianBlur(picture.clip(0, 255).astype(np.uint8), (0, 0), 2.5)


def _framing(placement: Placement, time: float, pan: float) -> MatLike:
    """The 2 x 3 transform from the photograph's pixels to the frame's."""
    portrait = placement.character.portrait
    x, y = portrait.face_centre
    # The phase follows the position, so that two people never sway in step.
    sway = _SWAY_DEGREES * math.sin(math.tau * (time / _SWAY_SECONDS + placement.x))
    transform = cv2.getRotationMatrix2D((x, y), sway, placement.width * WIDTH / portrait.face_width)
    transform[0, 2] += placement.x * WIDTH - x - pan - _LEAN_PIXELS_PER_DEGREE * sway
    transform[1, 2] += placement.y * HEIGHT - y
    return transform


def _overlay(frame: MatLike, layer: MatLike) -> MatLike:
    cover = cv2.extractChannel(layer, 3).astype(np.float32) / 255
    return cv2.blendLinear(cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), frame, cover, 1 - cover)


def _mark_as_generated(frame: MatLike) -> None:
    plate = frame[10:32, 10:156]
    plate[:] = plate // 3
    cv2.putText(
        frame, "GENERATED SAMPLE", (17, 26), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255,) * 3, 1, cv2.LINE_AA
    )
