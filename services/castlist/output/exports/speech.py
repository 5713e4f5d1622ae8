"""Who speaks when: WebVTT, SRT and RTTM."""

import html
import json
from typing import NamedTuple

from castlist.output.exports.escaping import escaped, together
from castlist_core.results.names import heading
from castlist_core.results.result import Result

UNKNOWN_SPEAKER = "<unknown>"
"""In RTTM. No character can have this label, since a name's brackets are escaped."""

# Players take these for tags and overrides, and SRT cannot escape them. Dialogue gets their likenesses.
_SRT_LIKENESSES = str.maketrans("<>{}\\", "‹›()⧵")
_SRT_RESERVED = r"[<>{}\\]|:(?!\S)"
# pyannote reads RTTM with pandas, which obeys quotes and takes these words for missing values.
_RTTM_RESERVED = r'[^\S ]|[_/<>";#]|^(?=(?:NA|NULL|null|NaN|nan|None)\Z).'


class _Cue(NamedTuple):
    start: int
    """In milliseconds, as is `end`."""
    end: int
    speakers: tuple[str, ...]
    rows: list[str]
    """None is blank, since a blank row would end the cue."""


def as_webvtt(result: Result) -> str:
    # An arrow would make the note a cue.
    blocks = ["WEBVTT", "NOTE castlist " + json.dumps(heading(result)).replace(">", "\\u003e")]
    for cue in _cues(result):
        voices = "".join(f"<v {html.escape(escaped(name), quote=False)}>" for name in cue.speakers)
        text = html.escape("\n".join(cue.rows), quote=False)
        blocks.append(f"{_times(cue, '.')}\n{voices}{text}{'</v>' * len(cue.speakers)}")
    return "\n\n".join(blocks) + "\n"


def as_srt(result: Result) -> str:
    blocks = []
    for number, cue in enumerate(_cues(result), start=1):
        label = f"{together(cue.speakers, _SRT_RESERVED)}: " if cue.speakers else ""
        text = "\n".join(cue.rows).translate(_SRT_LIKENESSES)
        blocks.append(f"{number}\n{_times(cue, ',')}\n{label}{text}\n\n")
    return "".join(blocks)


def as_rttm(result: Result) -> str:
    """With no comment lines, which the format allows but scoring tools do not."""
    recording = "/".join(_rttm_field(part) for part in (result.series, result.episode) if part)
    return "".join(
        f"SPEAKER {recording} 1 {cue.start / 1000:.3f} {(cue.end - cue.start) / 1000:.3f}"
        f" <NA> <NA> {speaker} <NA> <NA>\n"
        for cue in _cues(result)
        for speaker in [_rttm_field(name) for name in cue.speakers] or [UNKNOWN_SPEAKER]
    )


def _cues(result: Result) -> list[_Cue]:
    """No format has a time before zero, where subtitles that were shifted to fit the video may begin."""
    cues = []
    for turn in result.turns:
        start, end = max(round(turn.start * 1000), 0), round(turn.end * 1000)
        rows = [row.strip() for row in turn.text.splitlines() if row.strip()]
        if end > start and rows:
            cues.append(_Cue(start, end, turn.speakers, rows))
    return sorted(cues, key=lambda cue: cue.start)


def _times(cue: _Cue, point: str) -> str:
    return " --> ".join(
        f"{time // 3_600_000:02}:{time // 60_000 % 60:02}:{time // 1000 % 60:02}{point}{time % 1000:03}"
        for time in (cue.start, cue.end)
    )


def _rttm_field(text: str) -> str:
    return escaped(text, _RTTM_RESERVED).replace(" ", "_")
