"""The precision-recall plot, as an SVG file that stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import jinja2
import numpy as np

from castlist_core.records.arrays import Floats

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#7b3294")
"""The first six are Okabe and Ito's, which colour-blind readers tell apart."""
_WIDTH, _HEIGHT = 520, 400  # pixels between the axes
_MAX_POINTS = 500  # of a curve: about one for each pixel


@dataclass(frozen=True)
class Curve:
    label: str
    points: Floats
    """(points, 2) recall and precision, from 0 to 1."""
    result: int
    """Its place among the results, which gives it its colour."""
    dashed: bool = False


def precision_recall_svg(curves: Sequence[Curve]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(polyline=_polyline, legible=_legible)
    template = environment.get_template("plot.svg.jinja")
    return template.render(curves=curves, colours=_COLOURS, width=_WIDTH, height=_HEIGHT)


def _polyline(points: Floats) -> str:
    kept = points[np.linspace(0, len(points) - 1, min(len(points), _MAX_POINTS)).round().astype(int)]
    return " ".join(f"{recall * _WIDTH:.1f},{(1 - precision) * _HEIGHT:.1f}" for recall, precision in kept)


def _legible(label: str) -> str:
    """XML has no escape for most control characters."""
    return "".join(filter(str.isprintable, label))
