"""The landmark files of 300-W: a header, then 68 lines of x and y between braces."""

import re

import numpy as np

from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from castlist_core.records.arrays import Floats
from castlist_core.records.cascade import POINTS

MAX_PTS_BYTES = 2**16  # a real one has under 2 kB

_NUMBER = r"[-+]?\d{1,9}(?:[.,]\d+)?(?:[eE][-+]?\d{1,2})?"  # some locales write a decimal comma
_POINT = re.compile(rf"({_NUMBER})\s+({_NUMBER})")
_BODY = re.compile(r"([^{}]*)\{([^{}]*)\}[^{}]*")


def read_pts(file: TextFile) -> Floats:
    """(68, 2) pixels from the picture's corner. The file counts the first pixel's centre as 1."""
    if len(file.content) > MAX_PTS_BYTES:
        raise RefusedInput(file.name, f"larger than the {MAX_PTS_BYTES // 2**10} KiB allowed for landmarks")
    if not (parts := _BODY.fullmatch(file.text())):
        raise RefusedInput(file.name, "it is not a .pts file, which has one face's points between { and }")
    lines = enumerate(parts[2].split("\n"), start=parts[1].count("\n") + 1)
    points = [_point(file.name, number, line) for number, line in lines if line.strip()]
    if len(points) != POINTS:
        raise RefusedInput(file.name, f"it has {len(points)} points, and the {POINTS} of 300-W are needed")
    return np.array(points) - 0.5


def _point(name: str, number: int, line: str) -> list[float]:
    if not (match := _POINT.fullmatch(line.strip())):
        raise RefusedInput(name, f"line {number} should be an x and a y, and is {line.strip()[:40]!r}")
    return [float(value.replace(",", ".")) for value in match.groups()]
