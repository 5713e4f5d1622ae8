"""The model of shape: a mixture of Gaussian trees, fitted by EM (Meilă and Jordan, 2000)."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import softmax

from castlist_core.records.arrays import Floats
from castlist_core.records.pictorial import Tree

LEAST_VARIANCE = 0.25
"""Cells², added to every variance: the search rounds points to cells, and few faces understate the spread."""
ITERATIONS = 40
"""Of EM, which settles on faces in about half as many."""


def gaussian_cost(errors: Floats, variances: Floats) -> Floats:
    """The negative log density of each error."""
    return (errors**2 / variances + np.log(2 * np.pi * variances)) / 2


def log_density(tree: Tree, shapes: Floats) -> Floats:
    """(shapes,) of (shapes, points, 2), with the tree's share of the mixture."""
    anchors = np.where(tree.parents[:, None] < 0, 0, shapes[:, tree.parents])
    costs = gaussian_cost(shapes - anchors - tree.offsets, tree.variances)
    return np.log(tree.share) - costs.sum(axis=(1, 2))


def fit_tree(shapes: Floats, weights: Floats) -> Tree:
    """The likeliest tree for weighted shapes: as by Chow and Liu, the one whose edges have least entropy."""
    places = np.average(shapes, axis=0, weights=weights)
    errors = shapes - places
    alone = np.average(errors**2, axis=0, weights=weights) + LEAST_VARIANCE
    paired = np.average((errors[:, :, None] - errors[:, None]) ** 2, axis=0, weights=weights) + LEAST_VARIANCE
    root = int(alone.prod(axis=1).argmin())
    # The product of the variances ranks edges as their entropy does, and is never 0, which means no edge.
    edges = minimum_spanning_tree(np.triu(paired.prod(axis=2), 1))
    order, parents = breadth_first_order(edges, root, directed=False)
    parents[root] = -1
    offsets, variances = places - places[parents], paired[np.arange(len(places)), parents]
    offsets[root], variances[root] = places[root], alone[root]
    return Tree(share=weights.mean(), order=order, parents=parents, offsets=offsets, variances=variances)


def fit_mixture(shapes: Floats, count: int) -> tuple[Tree, ...]:
    """Fit to (shapes, points, 2), from equal slices of the way they vary most: for faces, left to right."""
    errors = (shapes - shapes.mean(axis=0)).reshape(len(shapes), -1)
    direction = np.linalg.eigh(errors.T @ errors).eigenvectors[:, -1]
    ranks = (errors @ direction).argsort().argsort()
    memberships = np.eye(count)[ranks * count // len(shapes)].T
    for _ in range(ITERATIONS):
        trees = tuple(fit_tree(shapes, weights) for weights in memberships if weights.mean() > 0)
        memberships = softmax([log_density(tree, shapes) for tree in trees], axis=0)
    return trees
