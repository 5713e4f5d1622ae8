"""The pictorial structure of Everingham et al., trained. Lengths are in cells of its grid, x before y."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from castlist_core.records.arrays import Floats, Integers, require
from castlist_core.records.base import Record
from castlist_core.records.faces import Landmark

GRID = 64
"""Cells across a crop, which puts about 18 between the outer corners of the eyes."""
WINDOW = 25
"""Cells across what a classifier sees, centred on its point: an eye's takes in the brow and the nose."""
MOST_STUMPS = 2000
MOST_TREES = 16
"""These two are far above what training gives, and bound the work that a file can ask for."""
LARGEST = 1e6
"""No trained number comes near it, and sums of such numbers cannot overflow."""


class Stumps(Record):
    """A boosted classifier. The sum of its stumps' votes is a log-likelihood ratio."""

    corners: Integers
    """(stumps, 9) places in the window's integral image, counted row by row."""
    factors: Floats
    """(stumps, 9) a Haar feature is the sum of these times the values at those places."""
    thresholds: Floats
    """(stumps,)"""
    votes: Floats
    """(stumps, 2) for a response up to the threshold, and for one above it."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        count = self.thresholds.size
        if not 0 < count <= MOST_STUMPS:
            raise ValueError(f"expected 1 to {MOST_STUMPS} stumps")
        require(self.corners, "i", (count, 9), 0, (WINDOW + 1) ** 2 - 1)
        require(self.factors, "f", (count, 9), -LARGEST, LARGEST)
        require(self.thresholds, "f", (count,), -LARGEST, LARGEST)
        require(self.votes, "f", (count, 2), -LARGEST, LARGEST)
        return self


class Part(Record):
    """What one landmark looks like, and where it is looked for."""

    classifier: Stumps
    region: Integers
    """(2, 2) the first cell, and one past the last."""

    @model_validator(mode="after")
    def _is_on_the_grid(self) -> Self:
        require(self.region, "i", (2, 2), 0, GRID)
        if (self.region[0] >= self.region[1]).any():
            raise ValueError("the region is empty")
        return self


class Tree(Record):
    """A Gaussian tree: each point lies at a Gaussian offset from its parent, and the root from the origin."""

    share: float = Field(gt=0, le=1)
    """Its weight in the mixture."""
    order: Integers
    """(points,) the root, then every point after its parent."""
    parents: Integers
    """(points,) -1 for the root."""
    offsets: Floats
    """(points, 2) means."""
    variances: Floats
    """(points, 2)"""

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        count = self.order.size
        require(self.order, "i", (count,), 0, count - 1)
        require(self.parents, "i", (count,), -1, count - 1)
        require(self.offsets, "f", (count, 2), -LARGEST, LARGEST)
        require(self.variances, "f", (count, 2), 1 / LARGEST, LARGEST)
        if len(np.unique(self.order)) != count or np.count_nonzero(self.parents < 0) != 1:
            raise ValueError("expected every point once, and one root")
        ranks = np.argsort(self.order)
        if ((self.parents >= 0) & (ranks[self.parents] >= ranks)).any():
            raise ValueError("a point comes before its parent")
        return self


class PictorialStructure(Record):
    kind: Literal["pictorial"] = "pictorial"
    parts: tuple[Part, ...] = Field(min_length=len(Landmark), max_length=len(Landmark))
    trees: tuple[Tree, ...] = Field(min_length=1, max_length=MOST_TREES)
    least_score: FiniteFloat
    """A crop whose best placement scores less holds no face."""

    @model_validator(mode="after")
    def _joins_every_part(self) -> Self:
        if any(len(tree.order) != len(self.parts) for tree in self.trees):
            raise ValueError("a tree does not have a point for each part")
        return self
