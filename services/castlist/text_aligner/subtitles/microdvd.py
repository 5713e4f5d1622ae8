"""Read MicroDVD, whose lines are `{FIRST FRAME}{LAST FRAME}text|more text`.

pysubs2 is not used: it drops a cue with no last frame, and takes the file's own rate for dialogue
when it is also given one.
"""

import math
import re
from collections.abc import Iterator

from castlist.text_aligner.subtitles.cue import Cue, CueLine, MalformedSubtitles, UnknownFrameRate

_CUE = re.compile(r"^[^\S\n]*\{ *(\d{1,9}) *\} *\{ *(\d{0,9} *)\}(.*)$", re.MULTILINE)
_FRAMES = re.compile(r"^\{[^{}]*\} ?\{|\{\d")
_RATE = re.compile(r"(\d{1,3}(?:[.,]\d+)?) *(?:fps)?", re.IGNORECASE)
_MARKUP = re.compile(r"\{[a-z]:[^{}]*\}|</?[a-z][^<>]*>|^ */", re.IGNORECASE)


def recognises(text: str) -> bool:
    return bool(_CUE.search(text))


def read_cues(text: str, frame_rate: float | None) -> Iterator[Cue]:
    """The file's own rate comes first, as it is the one that its frames were counted in."""
    entries = list(_entries(text))
    _, last, opening = entries[0]
    if last is not None and last <= 1 and (stated := _RATE.fullmatch(opening)):
        frame_rate = float(stated[1].replace(",", ".")) or frame_rate
        del entries[0]
    if not frame_rate:
        raise UnknownFrameRate
    for first, last, body in entries:
        lines = (CueLine(_MARKUP.sub("", line).strip()) for line in body.split("|"))
        yield Cue(first / frame_rate, math.inf if last is None else last / frame_rate, tuple(lines))


def _entries(text: str) -> Iterator[tuple[int, int | None, str]]:
    entries: list[tuple[int, int | None, list[str]]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if cue := _CUE.match(line):
            entries.append((int(cue[1]), int(cue[2]) if cue[2].strip() else None, [cue[3].strip()]))
        elif not line or line.upper().startswith("{DEFAULT}"):
            continue
        elif _FRAMES.search(line):
            raise MalformedSubtitles(f"line {number} has frames that cannot be read: {line[:60]}")
        elif entries:  # an editor wrapped the cue
            entries[-1][2].append(line)
    return ((first, last, "|".join(lines)) for first, last, lines in entries)
