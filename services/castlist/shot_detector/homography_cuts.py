"""Shots by Marter et al.: a cut is where the homography between consecutive frames is invalid."""

from av import VideoFrame

from castlist.shot_detector.cuts import thumbnail
from castlist_core.methods import HomographyCutSettings
from castlist_core.records.arrays import Image


class HomographyCuts:
    def __init__(self, settings: HomographyCutSettings) -> None:
        self._settings = settings
        self.cuts: list[float] = []
        self.settled = 0.0

    def sample(self, frame: VideoFrame) -> Image:
        return thumbnail(frame)

    def add(self, time: float, sample: Image) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Each frame is judged as it comes."""
