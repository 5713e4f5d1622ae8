"""Landmarks, from MediaPipe's face mesh."""

import cv2
import numpy as np

from castlist_core.models.catalogue import FACE_MESH
from castlist_core.models.folder import ModelFolder
from castlist_core.models.network import Pictures, load_network
from castlist_core.records.arrays import Floats, Image

_SIDE = 192
_MARGIN = 1.35  # the model's square, in faces
_VERTICES = [33, 133, 362, 263, 98, 1, 327, 61, 291]  # in the order of Landmark


class FaceMesh:
    def __init__(self, models: ModelFolder, crop_margin: float, lock: float) -> None:
        self._network = load_network(models, FACE_MESH, Pictures(1, _SIDE, _SIDE, "NHWC", scale=255))
        self._border = (1 - _MARGIN / crop_margin) / 2
        self._lock = np.log(lock / (1 - lock))

    def landmarks(self, crop: Image) -> Floats:
        """(Landmark, 2) as fractions of an RGB crop; NaN if the mesh does not lock."""
        side = len(crop)
        border = round(side * self._border)
        inner = cv2.resize(crop[border : side - border, border : side - border], (_SIDE, _SIDE))
        vertices, presence = self._network(inner[None])
        if presence.item() < self._lock:
            return np.full((len(_VERTICES), 2), np.nan, np.float32)
        points: Floats = (
            vertices.reshape(-1, 3)[_VERTICES, :2] / _SIDE * (side - 2 * border) + border
        ) / side
        return points
