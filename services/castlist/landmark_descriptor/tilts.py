"""A track's landmarks, also where the face lies on its side and the mesh must be shown it upright."""

import cv2
import numpy as np

from castlist.landmark_descriptor.finder import nine
from castlist.landmark_descriptor.mesh import FaceMesh
from castlist_core.media.jpeg import rgb_of
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import Landmark, Track, TrackCrops
from castlist_core.settings import DescriptorSettings


def landmarks_of(track: Track, crops: TrackCrops, mesh: FaceMesh, settings: DescriptorSettings) -> Floats:
    """(looks, Landmark, 2) as fractions of the crop; NaN except at detections where the mesh locks."""

    def at_detections(tilt: int) -> Floats:
        landmarks = np.full((len(track.times), len(Landmark), 2), np.nan, np.float32)
        for look in np.flatnonzero(track.scores):
            points = nine(mesh.landmarks(_turned(rgb_of(crops.faces[look]), tilt)))
            landmarks[look] = (points - 0.5) @ cv2.getRotationMatrix2D((0, 0), tilt, 1)[:, :2] + 0.5
        return landmarks

    upright = at_detections(0)
    if np.isnan(upright).all() and crops.pixels.max() >= settings.large_pixels:
        best = rgb_of(crops.faces[track.scores.argmax()])
        # The surest, since the mesh may also lock weakly on a face that is upside down.
        lead, tilt = max((mesh.fit(_turned(best, tilt))[1], tilt) for tilt in settings.tilts)
        if lead >= 0:
            return at_detections(tilt)
    return upright


def _turned(crop: Image, degrees: int) -> Image:
    side = len(crop)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), degrees, 1)
    return cv2.warpAffine(crop, turn, (side, side), borderMode=cv2.BORDER_REPLICATE) if degrees else crop
