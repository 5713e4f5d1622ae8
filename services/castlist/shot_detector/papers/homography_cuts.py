"""Shots by Marter et al.: a cut is where the homography between consecutive frames is invalid."""

import cv2
import numpy as np
from av import VideoFrame

from castlist_core.media.picture import one_field, planar, plane_array
from castlist_core.methods import HomographyCutSettings
from castlist_core.records.arrays import Floats, Image

_WIDTH, _HEIGHT = 160, 90  # pixels of a sample, whatever the picture's shape: a ratio of areas is the same
_FRAME = np.array([(0, 0, 1), (_WIDTH, 0, 1), (_WIDTH, _HEIGHT, 1), (0, _HEIGHT, 1)])
_CORNERS = 48  # the most that are followed, which sets the cost of a frame
_CORNER_QUALITY = 0.003  # of the best corner's: low, so that a bright caption does not hide the picture's
_CORNER_GAP = 9  # pixels, which spreads the corners over the frame
_WINDOW = (8, 8)  # pixels round a corner that the optical flow compares
_DRAWS = 1200  # of RANSAC, at most: they find a motion that a quarter of the corners share 99 times in 100


class HomographyCuts:
    def __init__(self, settings: HomographyCutSettings) -> None:
        self._settings = settings
        self._last: tuple[Image, Floats] | None = None
        self.cuts: list[float] = []
        self.settled = 0.0

    def sample(self, frame: VideoFrame) -> Image:
        """(height, width) luma."""
        luma = plane_array(planar(frame).planes[0])[one_field(frame)]
        large = cv2.resize(luma, (2 * _WIDTH, 2 * _HEIGHT), interpolation=cv2.INTER_LINEAR)
        return cv2.resize(large, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA)

    def add(self, time: float, sample: Image) -> None:
        corners = self._corners(sample)
        # Two featureless frames have no homography either, but a stretch of black is one shot.
        if self._last and (len(corners) or len(self._last[1])):
            homography = self._fit(*self._last, sample)
            if homography is None or area_ratio(homography) < self._settings.min_area:
                self.cuts.append(time)
        self._last, self.settled = (sample, corners), time

    def finish(self) -> None:
        """Each frame is judged as it comes."""

    def _corners(self, sample: Image) -> Floats:
        """(corners, 1, 2) pixels. There are none in a frame that has too little detail for a fit."""
        if cv2.meanStdDev(sample)[1].item() >= self._settings.blank_deviation:
            corners = cv2.goodFeaturesToTrack(sample, _CORNERS, _CORNER_QUALITY, _CORNER_GAP)
            if corners is not None and len(corners) >= self._settings.min_inliers:
                return np.asarray(corners, np.float32)
        return np.zeros((0, 1, 2), np.float32)

    def _fit(self, before: Image, corners: Floats, after: Image) -> Floats | None:
        """(3, 3) from one sample's pixels to the next's, if enough of the corners move as one."""
        if not len(corners):
            return None
        moved, status, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=_WINDOW)
        followed = status.ravel() == 1
        needed = max(self._settings.min_inliers, self._settings.min_inlier_share * len(corners))
        if followed.sum() < needed:
            return None
        homography, inliers = cv2.findHomography(
            corners[followed], moved[followed], cv2.RANSAC, self._settings.max_error, maxIters=_DRAWS
        )
        return homography if homography is not None and inliers.sum() >= needed else None


def area_ratio(homography: Floats) -> float:
    """The mapped frame's area over the original's: negative if it is mirrored, and 0 if it is torn."""
    x, y, depth = homography @ _FRAME.T
    if (depth * depth[0] <= 0).any():  # part of the frame goes through infinity
        return 0.0
    outline = np.column_stack([x / depth, y / depth]).astype(np.float32)
    return cv2.contourArea(outline, oriented=True) / (_WIDTH * _HEIGHT)
