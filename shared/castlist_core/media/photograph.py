"""Reading a user's photograph."""

import cv2
import numpy as np

from castlist_core.errors import RefusedInput
from castlist_core.media.source import MAX_PIXELS
from castlist_core.records.arrays import Image

MAX_PHOTOGRAPH_BYTES = 128 * 2**20
_MAX_PIXELS = 4 * MAX_PIXELS  # a medium-format camera has a hundred million


def read_photograph(name: str, content: bytes) -> Image:
    """(height, width, 3) BGR, upright by its EXIF tag. One byte past the limit is enough to pass."""
    if len(content) > MAX_PHOTOGRAPH_BYTES:
        raise RefusedInput(name, f"larger than the {MAX_PHOTOGRAPH_BYTES // 2**20} MiB allowed")
    try:
        pixels = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR_BGR)
    except cv2.error:  # a header that states an impossible size
        pixels = None
    if pixels is None:
        raise RefusedInput(name, "it is not a picture that can be read: JPEG, PNG, WebP, TIFF or BMP")
    height, width = pixels.shape[:2]
    if width * height > _MAX_PIXELS:
        raise RefusedInput(
            name, f"its picture of {width}x{height} has over {_MAX_PIXELS // 10**6} megapixels"
        )
    return pixels
