"""The basic pack's detector: MediaPipe's full-range BlazeFace."""

import cv2
import numpy as np

from castlist.face_tracker.detection import Detection, Pass, strongest
from castlist_core.media.picture import Picture
from castlist_core.models.catalogue import BLAZEFACE
from castlist_core.models.folder import ModelFolder
from castlist_core.models.network import Pictures, load_network
from castlist_core.records.arrays import Floats

_SIDE = 192
_CELLS = 48  # anchors along each side
_TILE = 0.45  # of the picture's longer side, in a fine pass
_SHAPE = np.array([0.85, 1.15])  # from its square box to one that holds the face from brow to chin
_SCORE_LIFT = 0.8  # log odds; it puts this model's scores on the scale of the tracker's thresholds


class BlazeFace:
    small_face = 0.08

    def __init__(self, models: ModelFolder) -> None:
        self._network = load_network(models, BLAZEFACE, Pictures(1, _SIDE, _SIDE, "NHWC", 127.5, 127.5))

    def detect(self, picture: Picture, min_score: float, kind: Pass) -> list[Detection]:
        longer = max(picture.width, picture.height)
        squares = [np.array([(picture.width - longer) / 2, (picture.height - longer) / 2, longer, longer])]
        if kind is Pass.FINE:
            side = _TILE * longer
            lefts, tops = (_starts(length, side) for length in (picture.width, picture.height))
            squares += [np.array([left, top, side, side]) for left in lefts for top in tops]
        return strongest(
            [found for square in squares for found in self._detect_in(picture, square, min_score)]
        )

    def _detect_in(self, picture: Picture, square: Floats, min_score: float) -> list[Detection]:
        sharp = picture.colour(square, 2 * _SIDE, 2 * _SIDE)
        rgb = cv2.cvtColor(cv2.resize(sharp, (_SIDE, _SIDE)), cv2.COLOR_BGR2RGB)
        offsets, logits = (output[0] for output in self._network(rgb[None]))
        scores = 1 / (1 + np.exp(-(logits.ravel() + _SCORE_LIFT).clip(-30, 30)))
        scale = square[2] / _SIDE
        found = []
        for cell in np.flatnonzero(scores >= min_score):
            anchor = (np.array(divmod(cell, _CELLS)[::-1]) + 0.5) * _SIDE / _CELLS
            pairs = offsets[cell].reshape(-1, 2)
            size = pairs[1] * scale * _SHAPE
            centre, _, left_eye, right_eye, nose, mouth = square[:2] + (anchor + pairs[:6]) * scale
            corner = 0.4 * (right_eye - left_eye)  # the model gives only the mouth's centre
            points = np.array([left_eye, right_eye, nose, mouth - corner, mouth + corner])
            box = np.concatenate([centre - size * [0.5, 0.55], size])
            if (size > 0).all():
                found.append(Detection(box, points, float(scores[cell])))
        return found


def _starts(length: float, side: float) -> Floats:
    """Of overlapping tiles that cover a length."""
    return np.linspace(0, length - side, int(np.ceil(length / side + 0.2))) if length > side else np.zeros(1)
