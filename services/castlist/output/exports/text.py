"""The exports that need nothing but the result. CSV and JSON Lines have an appearance to a row."""

from collections.abc import Callable

from castlist.output.exports import ExportFormat, editing, speech
from castlist.output.exports.escaping import BYTE_ORDER_MARK, csv_line
from castlist_core.results.names import appearances_of
from castlist_core.results.result import Result

_FIELDS = (
    *("series", "episode", "revision", "type", "id", "name", "character"),
    *("start", "end", "start_timecode", "end_timecode", "confidence"),
)
# JSON allows these unescaped, but some readers split lines at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def as_csv(result: Result) -> str:
    rows = [csv_line([*_FIELDS, "lines", *(f"meta.{key}" for key in result.meta)])]
    for appearance in appearances_of(result):
        fields = (getattr(appearance, field, None) for field in _FIELDS)
        lines = "\n".join(line.text for line in appearance.lines)
        rows.append(csv_line([*fields, lines, *result.meta.values()]))
    return BYTE_ORDER_MARK + "".join(rows)


def as_json_lines(result: Result) -> str:
    """Each line is an event of the `names` topic."""
    return "".join(f"{each.model_dump_json().translate(_LINE_BREAKS)}\n" for each in appearances_of(result))


_WRITERS: dict[ExportFormat, Callable[[Result], str]] = {
    ExportFormat.CSV: as_csv,
    ExportFormat.JSONL: as_json_lines,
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
