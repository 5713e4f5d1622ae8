"""The subtitle tracks inside a video, as the shot-detector stores them."""

from castlist_core.records.base import Record, Stored


class CaptionTrack(Record):
    language: str | None


class Captions(Stored):
    tracks: tuple[CaptionTrack, ...]
