"""The exports that need nothing but the result."""

from collections.abc import Callable

from castlist.output.exports import ExportFormat, editing, speech, tables
from castlist_core.results.result import Result

_WRITERS: dict[ExportFormat, Callable[[Result], str]] = {
    ExportFormat.CSV: tables.as_csv,
    ExportFormat.JSONL: tables.as_json_lines,
    ExportFormat.VTT: speech.as_webvtt,
    ExportFormat.SRT: speech.as_srt,
    ExportFormat.RTTM: speech.as_rttm,
    ExportFormat.OTIO: editing.as_otio,
    ExportFormat.EDL: editing.as_edl,
}


def export(result: Result, format: ExportFormat) -> bytes:  # noqa: A002
    """The whole file, in UTF-8. Raises ValueError for the MP4, which needs the video: see `mp4.write_mp4`."""
    if format not in _WRITERS:
        raise ValueError(f"{format} is not a text format")
    return _WRITERS[format](result).encode()
