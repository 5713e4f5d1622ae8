"""The clothing descriptor of Everingham et al. (section 3.3)."""

from collections.abc import Sequence

import cv2
import numpy as np

from castlist_core.media.jpeg import from_jpeg
from castlist_core.records.arrays import Floats
from castlist_core.records.faces import Histograms

_BINS = 16


def clothing_histogram(torsos: Sequence[bytes]) -> Floats:
    """(4096,) over Y, Cr and Cb, summing to 1."""
    pixels = cv2.cvtColor(cv2.vconcat([from_jpeg(torso) for torso in torsos]), cv2.COLOR_BGR2YCrCb)
    counts = cv2.calcHist([pixels], [0, 1, 2], None, [_BINS] * 3, [0, 256] * 3).ravel()
    shares: Floats = (counts / counts.sum()).astype(np.float16)
    return shares


def clothing_histograms(torsos: Sequence[bytes]) -> Histograms:
    """One for each torso."""
    shares = [clothing_histogram([torso]) if torso else np.zeros(0, np.float16) for torso in torsos]
    return Histograms(
        lengths=np.array([np.count_nonzero(own) for own in shares], np.int32),
        bins=np.concatenate([np.zeros(0, np.uint16), *(np.flatnonzero(own) for own in shares)]).astype(
            np.uint16
        ),
        shares=np.concatenate([np.zeros(0, np.float16), *(own[own > 0] for own in shares)]),
    )
