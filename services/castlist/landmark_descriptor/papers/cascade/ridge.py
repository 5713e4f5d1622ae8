"""Least squares with a ridge term, over more rows than memory holds."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve

from castlist_core.records.arrays import Floats


def ridge_regression(batches: Iterable[tuple[Floats, Floats]], penalties: Floats, outputs: int) -> Floats:
    """The (features, outputs) W with the least |XW - Y|² + Σ penalties[f] |W[f]|².

    Each batch is some rows of X and of Y, in float32. Only the normal equations are kept.
    """
    gram = np.diag(penalties.astype(np.float32)).T  # in Fortran's order, which BLAS updates in place
    moments = np.zeros((len(penalties), outputs), np.float32)
    for features, targets in batches:
        gram = blas.ssyrk(1, features.T, beta=1, c=gram, overwrite_c=True)  # the upper triangle alone
        moments += features.T @ targets
    weights: Floats = cho_solve(cho_factor(gram, overwrite_a=True), moments)
    return weights
