"""The subtitle tracks inside a video, as the shot-detector stores them."""

from castlist_core.records.base import Record, Stored


class Caption(Record):
    """One packet of a track: a cue's text, or a run-length coded bitmap, or the order to clear one."""

    start: float
    """Seconds from the first displayed frame. Negative if it comes before."""
    seconds: float | None
    """How long it is shown, where the container says."""
    content: bytes


class CaptionTrack(Record):
    language: str | None
    """As the container spells it."""
    title: str | None = None
    default: bool = False
    forced: bool = False
    hearing_impaired: bool = False
    codec: str | None
    """FFmpeg's name for its decoder. None if there is none."""
    extradata: bytes | None = None
    bitmap: bool = False
    captions: tuple[Caption, ...] = ()
    """In the order of the file."""
    too_large: bool = False
    """Its captions were dropped, to keep the record within its size limit."""


class Captions(Stored):
    tracks: tuple[CaptionTrack, ...]
    end: float = 0.0
    """Seconds at which the picture ends, and with it a caption that nothing clears."""
