"""Reading a user's photograph."""

import warnings
from contextlib import suppress
from io import BytesIO

import cv2
import numpy as np
import PIL.Image

from castlist_core.errors import RefusedInput
from castlist_core.media.source import MAX_PIXELS
from castlist_core.records.arrays import Image

MAX_PHOTOGRAPH_BYTES = 128 * 2**20
_MAX_PIXELS = 4 * MAX_PIXELS  # a medium-format camera has a hundred million
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "PPM", "GIF", "JPEG2000", "AVIF")
_UNREADABLE = "it is not a picture that can be read: JPEG, PNG, WebP, TIFF or BMP"


def read_photograph(name: str, content: bytes) -> Image:
    """(height, width, 3) BGR, upright by its EXIF tag. One byte past the limit is enough to pass."""
    if len(content) > MAX_PHOTOGRAPH_BYTES:
        raise RefusedInput(name, f"larger than the {MAX_PHOTOGRAPH_BYTES // 2**20} MiB allowed")
    _check_header(name, content)
    with suppress(cv2.error):  # a side that is longer than OpenCV allows
        if (pixels := cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR_BGR)) is not None:
            return pixels
    raise RefusedInput(name, _UNREADABLE)


def _check_header(name: str, content: bytes) -> None:
    """OpenCV cannot tell a picture's size without decoding it."""
    too_large = RefusedInput(name, f"its picture has over {_MAX_PIXELS // 10**6} megapixels")
    try:
        # Pillow warns of a size below our limit, and raises for one above it.
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(BytesIO(content), formats=_FORMATS) as header,
        ):
            width, height = header.size
    except PIL.Image.DecompressionBombError as error:
        raise too_large from error
    except Exception as error:  # Pillow lets through whatever its parsers raise
        raise RefusedInput(name, _UNREADABLE) from error
    if width * height > _MAX_PIXELS:
        raise too_large
