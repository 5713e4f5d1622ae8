"""The generalised distance transform (Felzenszwalb and Huttenlocher, 2005), for scores and not costs."""

from castlist_core.records.arrays import Floats


def distance_transform(scores: Floats, across: Floats, down: Floats) -> Floats:
    """For each target cell, the best that any source cell scores once it has paid for its distance.

    `scores` is (rows, columns). `across` is (columns, target columns) and `down` (rows, target rows): the
    cost along each axis. Costs add, so one pass along each is exact. On lines of a few dozen cells, trying
    every pair in one array operation is quicker than building the lower envelope of parabolas in Python.
    """
    by_row = (scores.T[:, :, None] - across[:, None, :]).max(axis=0)
    best: Floats = (by_row[:, None, :] - down[:, :, None]).max(axis=0)
    return best
