"""Cutting faces and torsos out of a picture."""

import cv2
import numpy as np

from castlist_core.media.boxes import square_around
from castlist_core.media.jpeg import to_jpeg
from castlist_core.media.picture import Picture, even
from castlist_core.records.arrays import Floats, Image
from castlist_core.settings import CropSettings

_TORSO = np.array([-0.4, 1.25, 1.8, 1.0])  # a box, in face widths and heights from the face's corner
_TORSO_PIXELS = 48
_MIN_TORSO_SEEN = 0.25  # of its height
_STILL_PIXELS = 480


def face_crop(picture: Picture, box: Floats, settings: CropSettings, *, colour: bool) -> bytes:
    """Between detections only the lips are measured, and they need no colour."""
    cut_out = picture.colour if colour else picture.grey
    return to_jpeg(
        cut_out(square_around(box, settings.crop_margin), settings.crop_pixels, settings.crop_pixels)
    )


def torso_crop(picture: Picture, face: Floats) -> bytes | None:
    """The clothing at a fixed place below the face (Everingham et al., section 3.3), if it is in view."""
    corner = face[:2] + _TORSO[:2] * face[2:]
    low = corner.clip(min=0)
    size = np.minimum(corner + _TORSO[2:] * face[2:], [picture.width, picture.height]) - low
    if size[0] <= 0 or size[1] < _MIN_TORSO_SEEN * _TORSO[3] * face[3]:
        return None
    return to_jpeg(picture.colour(np.concatenate([low, size]), _TORSO_PIXELS, _TORSO_PIXELS))


def backdrop(picture: Picture) -> Image:
    """(9, 16, 3) enough to know a camera set-up again."""
    return cv2.resize(picture.whole(64, 36), (16, 9), interpolation=cv2.INTER_AREA)


def still(picture: Picture) -> bytes:
    scale = _STILL_PIXELS / max(picture.width, picture.height)
    return to_jpeg(picture.whole(even(picture.width * scale), even(picture.height * scale)), quality=80)
