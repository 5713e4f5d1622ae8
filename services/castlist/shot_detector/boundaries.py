"""What a way of finding shots is to the scan."""

from typing import Protocol

from av import VideoFrame

from castlist_core.records.arrays import Image


class ShotFinder(Protocol):
    cuts: list[float]
    """The time of the first frame of each shot after the first."""
    settled: float
    """No cut will be added before this time."""

    def sample(self, frame: VideoFrame) -> Image:
        """All that `add` needs of a frame."""

    def add(self, time: float, sample: Image) -> None:
        """Frames come in display order."""

    def finish(self) -> None: ...
