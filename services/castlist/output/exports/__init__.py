"""A result in other tools' formats: `text.export` makes the text ones, and `mp4.write_mp4` the video."""

from enum import StrEnum


class ExportFormat(StrEnum):
    """Each value is also its files' suffix."""

    CSV = "csv"
    JSONL = "jsonl"
    VTT = "vtt"
    SRT = "srt"
    RTTM = "rttm"
    OTIO = "otio"
    EDL = "edl"
    MP4 = "mp4"
