"""Appearances, one to a row: CSV and JSON Lines."""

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
