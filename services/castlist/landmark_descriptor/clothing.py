"""The clothing descriptor of Everingham et al. (section 3.3)."""

from collections.abc import Sequence

import cv2
import numpy as np

from castlist_core.media.jpeg import from_jpeg
from castlist_core.records.arrays import Floats

_BINS = 16


def clothing_histogram(torsos: Sequence[bytes]) -> Floats | None:
    """(4096,) over Y, Cr and Cb, summing to 1."""
    if not torsos:
        return None
    pixels = cv2.cvtColor(cv2.vconcat([from_jpeg(torso) for torso in torsos]), cv2.COLOR_BGR2YCrCb)
    counts = cv2.calcHist([pixels], [0, 1, 2], None, [_BINS] * 3, [0, 256] * 3).ravel()
    shares: Floats = (counts / counts.sum()).astype(np.float16)
    return shares
