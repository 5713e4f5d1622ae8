"""A face through a shot, as either tracker gives it to the handler."""

from dataclasses import dataclass, field

from castlist.face_tracker.detection import Detection
from castlist_core.records.arrays import Floats, Image


@dataclass(frozen=True)
class Look:
    time: float
    box: Floats
    """(4,) displayed pixels."""
    crop: bytes
    detection: Detection | None


@dataclass(kw_only=True)
class Followed:
    looks: list[Look] = field(default_factory=list)
    torsos: list[bytes] = field(default_factory=list)
    backdrops: list[Image] = field(default_factory=list)
    """The whole picture at its first detection, and at its latest."""
