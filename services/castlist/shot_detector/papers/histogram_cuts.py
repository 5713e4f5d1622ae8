"""Shots by Everingham et al.: a threshold on the distance between consecutive frames' colour histograms."""

import cv2
import numpy as np
from av import VideoFrame

from castlist_core.media.picture import one_field, planar, plane_array
from castlist_core.methods import HistogramCutSettings
from castlist_core.records.arrays import Floats

_SAMPLES = (96, 54)  # pixels, across and down: enough to fill the bins, whatever the picture's size


class HistogramCuts:
    def __init__(self, settings: HistogramCutSettings) -> None:
        self._settings = settings
        self._last: Floats | None = None
        self.cuts: list[float] = []
        self.settled = 0.0

    def sample(self, frame: VideoFrame) -> Floats:
        """(bins, bins, bins) over Y, Cb and Cr, summing to 1."""
        planes = (plane_array(plane)[one_field(frame)] for plane in planar(frame).planes)
        pixels = [cv2.resize(plane, _SAMPLES, interpolation=cv2.INTER_NEAREST) for plane in planes]
        counts = cv2.calcHist(pixels, [0, 1, 2], None, [self._settings.bins] * 3, [0, 256] * 3)
        return counts / counts.sum()

    def add(self, time: float, sample: Floats) -> None:
        if self._last is not None and np.abs(sample - self._last).sum() / 2 > self._settings.min_distance:
            self.cuts.append(time)
        self._last, self.settled = sample, time

    def finish(self) -> None:
        """Each frame is judged as it comes."""
