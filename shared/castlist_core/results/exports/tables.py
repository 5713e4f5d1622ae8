"""Appearances, one to a row: CSV and JSON Lines."""

import csv
import io

from castlist_core.results.names import FaceNamed, VoiceNamed, appearances
from castlist_core.results.result import Result

_FIELDS = (
    *("series", "episode", "revision", "type", "id", "name", "character"),
    *("start", "end", "start_timecode", "end_timecode", "confidence"),
)
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 as the system's code page
# OWASP's list of what starts a formula. The apostrophe is there so that a guarded cell equals no other.
_GUARDED = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "'")
# JSON allows these unescaped, but some readers split lines at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def in_time_order(result: Result) -> list[FaceNamed | VoiceNamed]:
    return sorted(appearances(result), key=lambda appearance: (appearance.start, appearance.id))


def as_csv(result: Result) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow([*_FIELDS, "lines", *(f"meta.{key}" for key in result.meta)])
    for appearance in in_time_order(result):
        fields = (getattr(appearance, field, None) for field in _FIELDS)
        lines = "\n".join(line.text for line in appearance.lines)
        table.writerow(map(_inert, [*fields, lines, *result.meta.values()]))
    return _BYTE_ORDER_MARK + text.getvalue()


def as_json_lines(result: Result) -> str:
    """Each line is an event of the `names` topic."""
    return "".join(f"{each.model_dump_json().translate(_LINE_BREAKS)}\n" for each in in_time_order(result))


def _inert(cell: object) -> object:
    """A spreadsheet takes what follows an apostrophe as text. Some trim a cell before they judge it."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_GUARDED) else cell
