"""The dynamic programme behind alignment: the heaviest path that only moves forward in both texts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Match(NamedTuple):
    """A word of the subtitles and an equal word of the script, by their positions."""

    said: int
    written: int
    evidence: int


def heaviest_path(candidates: Iterable[Match]) -> list[Match]:
    """The matches with the most evidence in all, among those whose positions both strictly rise.

    Only candidates are visited, not the whole table of word against word, so the work grows with
    their number and not with the product of the texts' lengths.
    """
    # Descending script positions keep one subtitle word from following itself.
    matches = sorted(candidates, key=lambda match: (match.said, -match.written))
    previous: list[int] = []
    # The paths worth extending: each ends later in the script than the one before, and weighs more.
    ends, totals, tips = [-1], [0], [-1]
    for at, match in enumerate(matches):
        place = bisect_left(ends, match.written)
        total = totals[place - 1] + match.evidence
        previous.append(tips[place - 1])
        if place < len(ends) and ends[place] == match.written and totals[place] >= total:
            continue
        outdone = slice(place, bisect_right(totals, total, lo=place))
        ends[outdone], totals[outdone], tips[outdone] = [match.written], [total], [at]

    path = []
    at = tips[-1]
    while at >= 0:
        path.append(matches[at])
        at = previous[at]
    return path[::-1]
