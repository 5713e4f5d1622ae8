"""Marter et al.'s evaluation: how often an exemplar has the right name, and the co-occurrence picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from castlist.namer.papers.co_occurrence import CoOccurrence
from castlist.namer.papers.marter import named_clusters
from castlist.namer.settings import MARTER
from castlist.namer.sightings import Sighting
from castlist_core.records.footage import Scan
from castlist_core.records.text import AlignedText

NEAREST = (1, 5, 10, 20)

_TITLE = "Co-occurrence of characters"
_CELL, _MARGIN, _HEADER = 26, 20, 64  # pixels
_LETTER = 8  # pixels: a generous mean width at the labels' size
_LONGEST_LABEL = 28  # letters
_MIN_WIDTH = 480  # pixels, which the heading needs
_PALE, _DEEP = np.array([244, 247, 251]), np.array([8, 48, 107])  # RGB of no share, and of the whole
_DARK = 0.6  # the depth of colour from which a cell's figure is white


@dataclass(frozen=True)
class ExemplarAccuracy:
    by_k: dict[int, float]
    """The share of clusters whose name is right for at least one of the K faces nearest their centre."""
    chance: float
    """One over the number of characters, as in the paper. It is the chance for K = 1."""
    exemplars: int
    """The clusters that were judged. With none, every share is 0."""


def exemplar_accuracy(
    sightings: Sequence[Sighting],
    text: AlignedText,
    scan: Scan,
    true_names: Sequence[str | None],
    known: Sequence[bool],
) -> ExemplarAccuracy:
    """`true_names` and `known` are per sighting. Faces that the truth does not know are passed over."""
    co_occurrence = CoOccurrence.of(text.scenes, scan.shots)
    marks = [
        [true_names[track] == cluster.name for track in cluster.tracks.tolist() if known[track]]
        for cluster in named_clusters(sightings, co_occurrence, MARTER)
    ]
    judged = [right for right in marks if right]
    return ExemplarAccuracy(
        by_k={k: sum(any(right[:k]) for right in judged) / max(len(judged), 1) for k in NEAREST},
        chance=1 / len(co_occurrence.names) if judged else 0.0,
        exemplars=len(judged),
    )


def co_occurrence_svg(text: AlignedText, scan: Scan) -> str:
    """A heat map of E, with the characters who are present longest at the top left."""
    co_occurrence = CoOccurrence.of(text.scenes, scan.shots)
    labels = [_label(name) for name in co_occurrence.names]
    gutter, side = _LETTER * max(map(len, labels), default=0), _CELL * len(labels)
    left, top = _MARGIN + gutter, _HEADER + gutter
    width, height = max(left + side + _MARGIN, _MIN_WIDTH), top + side + _MARGIN
    caption = "Time in scenes that hold both, as a percentage of the row" if labels else "There are no scenes"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img"'
            f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#1c2430">',
            f"<title>{_TITLE}</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            f'<text x="{_MARGIN}" y="32" font-size="16" font-weight="bold">{_TITLE}</text>',
            f'<text x="{_MARGIN}" y="50" fill="#5a6675">{caption}</text>',
            f'<g transform="translate({left} {top})">',
            *_axes(labels),
            *_cells(co_occurrence),
            "</g>",
            "</svg>\n",
        ]
    )


def _label(name: str) -> str:
    """XML has no way to write a control character."""
    shown = "".join(letter if letter.isprintable() else " " for letter in name)
    return shown if len(shown) <= _LONGEST_LABEL else f"{shown[: _LONGEST_LABEL - 1]}…"


def _axes(labels: Sequence[str]) -> Iterator[str]:
    for at, label in enumerate(map(escape, labels)):
        baseline = at * _CELL + _CELL // 2 + 4
        yield f'<text x="-6" y="{baseline}" text-anchor="end">{label}</text>'
        yield f'<text x="6" y="{baseline}" transform="rotate(-90)">{label}</text>'


def _cells(co_occurrence: CoOccurrence) -> Iterator[str]:
    for (row, column), share in np.ndenumerate(co_occurrence.shares):
        x, y = column * _CELL, row * _CELL
        depth = np.sqrt(share)  # most shares are small, and would otherwise look alike
        colour = np.rint(_PALE + depth * (_DEEP - _PALE)).astype(np.uint8).tobytes().hex()
        yield f'<rect x="{x}" y="{y}" width="{_CELL - 1}" height="{_CELL - 1}" rx="2" fill="#{colour}"/>'
        if share:
            ink = "#fff" if depth >= _DARK else "#1c2430"
            yield (
                f'<text x="{x + _CELL // 2}" y="{y + _CELL // 2 + 3}" font-size="10" text-anchor="middle"'
                f' fill="{ink}">{round(100 * share) or "&lt;1"}</text>'
            )
