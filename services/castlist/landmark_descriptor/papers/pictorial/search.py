"""The best placement of every point at once, by dynamic programming from a tree's leaves to its root."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from castlist.landmark_descriptor.papers.pictorial.boosting import Classifier
from castlist.landmark_descriptor.papers.pictorial.haar import integral_image, windows_in
from castlist.landmark_descriptor.papers.pictorial.trees import gaussian_cost
from castlist_core.records.arrays import Floats, Image, Integers
from castlist_core.records.pictorial import Part, Tree

ORIGIN = np.array([[0, 0], [1, 1]])
"""The one-cell region from which a root hangs."""


class BestShape(NamedTuple):
    score: float
    """The log density of the shape, plus the log-likelihood ratio of each point's appearance."""
    cells: Integers
    """(points, 2) x and y."""


class TreeSearch:
    def __init__(self, tree: Tree, regions: Sequence[Integers]) -> None:
        self._tree = tree
        self._firsts = np.array([region[0] for region in regions])
        self._costs: list[list[Floats]] = []
        """For each point, across and down: (its cells, its parent's cells)."""
        for region, parent, offset, variance in zip(
            regions, tree.parents, tree.offsets, tree.variances, strict=True
        ):
            anchor = ORIGIN if parent < 0 else regions[parent]
            steps = [np.arange(*region[:, axis])[:, None] - np.arange(*anchor[:, axis]) for axis in (0, 1)]
            costs = [gaussian_cost(steps[axis] - offset[axis], variance[axis]) for axis in (0, 1)]
            self._costs.append([cost.astype(np.float32) for cost in costs])

    def best(self, appearances: Sequence[Floats]) -> BestShape:
        """`appearances` holds the (rows, columns) scores of each point's region."""
        tree = self._tree
        # The origin comes last in both, where the root's parent, -1, finds it.
        totals = [*appearances, np.full((1, 1), np.log(tree.share))]
        cells = np.zeros((len(totals), 2), int)
        for point in tree.order[::-1]:
            parent = tree.parents[point]
            totals[parent] = totals[parent] + distance_transform(totals[point], *self._costs[point])
        for point in tree.order:
            (x, y), (across, down) = cells[tree.parents[point]], self._costs[point]
            given_parent = totals[point] - across[:, x] - down[:, y, None]
            cells[point] = np.unravel_index(given_parent.argmax(), given_parent.shape)[::-1]
        return BestShape(totals[-1].item(), cells[:-1] + self._firsts)


class FaceSearch:
    def __init__(self, parts: Sequence[Part], trees: Sequence[Tree]) -> None:
        self._regions = [part.region for part in parts]
        self._classifiers = [Classifier(part.classifier) for part in parts]
        self._searches = [TreeSearch(tree, self._regions) for tree in trees]

    def best(self, crop: Image) -> BestShape:
        """The best placement in a grey crop, under whichever tree scores it highest."""
        integral = integral_image(crop)
        appearances = [
            classifier.log_ratios(windows_in(integral, region)).reshape(region[1, 1] - region[0, 1], -1)
            for classifier, region in zip(self._classifiers, self._regions, strict=True)
        ]
        return max((search.best(appearances) for search in self._searches), key=lambda found: found.score)


def distance_transform(scores: Floats, across: Floats, down: Floats) -> Floats:
    """For each target cell, the best that any source cell scores once it has paid for its distance.

    It is the generalised distance transform (Felzenszwalb and Huttenlocher, 2005), for scores and not costs.
    `scores` is (rows, columns). `across` is (columns, target columns) and `down` (rows, target rows): the
    cost along each axis. Costs add, so one pass along each is exact. On lines of a few dozen cells, trying
    every pair in one array operation is quicker than building the lower envelope of parabolas in Python.
    """
    by_row = (scores.T[:, :, None] - across[:, None, :]).max(axis=0)
    return (by_row[:, None, :] - down[:, :, None]).max(axis=0)
