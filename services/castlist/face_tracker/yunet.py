"""The standard pack's detector."""

import math

import cv2
import numpy as np

from castlist.face_tracker.detection import Detection, Pass, strongest
from castlist_core.media.picture import Picture, even
from castlist_core.models.catalogue import YUNET
from castlist_core.models.folder import ModelFolder
from castlist_core.models.network import Pictures, load_network
from castlist_core.records.arrays import Image

_SIDES = {Pass.QUICK: 384, Pass.USUAL: 640, Pass.FINE: 1120}
_STRIDES = (8, 16, 32)
_GREY_LEVELS = 4  # the most by which the red and blue of a picture with no colour differ
_SKIN = (0.7, 0.865, 1.15)  # BGR
_GRAIN_PIXELS = 0.8


class YuNet:
    small_face = 0.04

    def __init__(self, models: ModelFolder) -> None:
        self._models = models

    def detect(self, picture: Picture, min_score: float, kind: Pass) -> list[Detection]:
        scale = _SIDES[kind] / max(picture.width, picture.height)
        width, height = even(picture.width * scale), even(picture.height * scale)
        padded = cv2.copyMakeBorder(
            _in_colour(picture.whole(width, height)), 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT
        )
        shape = Pictures(1, padded.shape[0], padded.shape[1], "NCHW")
        outputs = load_network(self._models, YUNET, shape, exact=False)(padded[None])
        found = []
        for level, stride in enumerate(_STRIDES):
            classes, objects, boxes, points = (output[0] for output in outputs[level :: len(_STRIDES)])
            squared = (classes * objects).ravel()
            for cell in np.flatnonzero(squared >= min_score**2):
                corner = np.array(divmod(cell, shape.width // stride)[::-1])
                centre, size = corner + boxes[cell, :2], np.exp(boxes[cell, 2:])
                box = np.concatenate([centre - size / 2, size])
                marks = corner + points[cell].reshape(5, 2)
                found.append(
                    Detection(box * stride / scale, marks * stride / scale, math.sqrt(squared[cell]))
                )
        return strongest(found)


def _in_colour(image: Image) -> Image:
    """The network leans on the colour of skin, so black and white is tinted, and its grain smoothed."""
    sample = image[::16, ::16].astype(int)
    if np.abs(sample[..., 0] - sample[..., 2]).max() > _GREY_LEVELS:
        return image
    return cv2.transform(cv2.GaussianBlur(image, (0, 0), _GRAIN_PIXELS), np.diag(_SKIN))
