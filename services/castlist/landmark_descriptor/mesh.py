"""Landmarks, from MediaPipe's face mesh."""

import cv2
import numpy as np

from castlist_core.models.catalogue import FACE_MESH
from castlist_core.models.folder import ModelFolder
from castlist_core.models.network import Pictures, load_network
from castlist_core.records.arrays import Floats, Image

_SIDE = 192
_MARGIN = 1.35  # the model's square, in faces
_JAW = [162, 234, 93, 58, 172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 323, 454, 389]
_BROWS = [71, 63, 105, 66, 107, 336, 296, 334, 293, 301]
_NOSE = [168, 197, 5, 1, 98, 97, 2, 326, 327]
_EYES = [33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380]
_LIPS = [61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181, 78, 82, 13, 312, 308, 317, 14, 87]
_VERTICES = np.array([*_JAW, *_BROWS, *_NOSE, *_EYES, *_LIPS])  # the nearest to the 68 points of 300-W


class FaceMesh:
    def __init__(self, models: ModelFolder, crop_margin: float, lock: float) -> None:
        self._network = load_network(models, FACE_MESH, Pictures(1, _SIDE, _SIDE, "NHWC", scale=255))
        self._border = (1 - _MARGIN / crop_margin) / 2
        self._lock = np.log(lock / (1 - lock))

    def landmarks(self, crop: Image) -> Floats:
        """(68, 2) as fractions of an RGB crop; NaN if the mesh does not lock."""
        points, lead = self.fit(crop)
        return points if lead >= 0 else np.full_like(points, np.nan)

    def fit(self, crop: Image) -> tuple[Floats, float]:
        """The points in any case, and the log odds by which the mesh is surer than it must be to lock."""
        side = len(crop)
        border = round(side * self._border)
        inner = cv2.resize(crop[border : side - border, border : side - border], (_SIDE, _SIDE))
        vertices, presence = self._network(inner[None])
        points = vertices.reshape(-1, 3)[_VERTICES, :2] / _SIDE * (side - 2 * border) + border
        return points / side, presence.item() - self._lock
