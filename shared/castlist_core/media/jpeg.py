"""Crops, thumbnails and stills are stored as JPEG."""

import cv2
import numpy as np

from castlist_core.errors import UnreadableRecord
from castlist_core.records.arrays import Image


def to_jpeg(image: Image, quality: int = 90) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_jpeg(jpeg: bytes, mode: int = cv2.IMREAD_COLOR_BGR) -> Image:
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), mode)
    if image is None:
        raise UnreadableRecord("a stored picture is not a JPEG")
    return image


def rgb_of(jpeg: bytes) -> Image:
    return from_jpeg(jpeg, cv2.IMREAD_COLOR_RGB)
