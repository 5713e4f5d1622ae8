"""The landmark finder of Marter et al.: a cascade of linear regressors on SIFT.

Each regressor corrects what those before it have left. It sees SIFT at every point, reduced by PCA and
concatenated, and a bias.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve

from castlist.landmark_descriptor.papers.sift import sift_at
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.cascade import COMPONENTS, FEATURES, POINTS, Cascade, Regressor

_BATCH = 1000  # shapes whose features are held at once: 27 MB
_PCA_SHAPES = 500  # their 34,000 descriptors are ample for 128 dimensions

_SIFT_LENGTH = 512  # of OpenCV's descriptors


def finder(model: Cascade) -> Callable[[Image], Floats]:
    """From a (192, 192) grey crop to its (68, 2) landmarks, as fractions of it. It rejects no crop."""

    def find(crop: Image) -> Floats:
        shape = model.mean_shape
        for stage in model.stages:
            features = features_of(sift_at(crop, shape)[None], stage.centre, stage.axes)
            shape = shape + (features @ stage.weights).reshape(-1, 2)
        return shape

    return find


@dataclass(frozen=True)
class CascadeSettings:
    stages: int = 5
    """The paper has four or five."""
    displacements: int = 10
    """Starting shapes for each face, as in the paper."""
    shift: float = 0.025
    """The displacements' standard deviation, in fractions of the crop: about a detector's error."""
    scale_and_turn: float = 0.06
    """Likewise, as a share of the size and in radians."""
    ridge: float = 100.0
    """Against descriptors of unit length. It is fixed, so that it fades as the faces grow in number."""


_SETTINGS = CascadeSettings()


def train(crops: Image, points: Floats, settings: CascadeSettings = _SETTINGS) -> Cascade:
    """`crops` is (faces, 192, 192) grey, and `points` (faces, 68, 2) as fractions of them."""
    mean_shape = points.mean(axis=0).astype(np.float32)
    shapes = displaced(mean_shape, len(crops) * settings.displacements, settings)
    truth = points.astype(np.float32).repeat(settings.displacements, axis=0)
    stages = []
    for _ in range(settings.stages):
        stage, shapes = _fit(crops, shapes, truth, settings.ridge)
        stages.append(stage)
    return Cascade(mean_shape=mean_shape, stages=tuple(stages))


def displaced(shape: Floats, count: int, settings: CascadeSettings) -> Floats:
    """(count, points, 2) copies of a shape, each shifted, scaled and turned at random about its centre."""
    shift, turn = np.random.default_rng(0).normal(size=(2, count, 1, 2)) @ [1, 1j]
    plane = shape @ [1, 1j]
    moved = plane + settings.shift * shift + settings.scale_and_turn * turn * (plane - plane.mean())
    return np.stack([moved.real, moved.imag], axis=-1).astype(np.float32)


def _fit(crops: Image, shapes: Floats, truth: Floats, ridge: float) -> tuple[Regressor, Floats]:
    """One regressor, and where it moves the (shapes, 68, 2), which are in the order of their crops."""
    descriptors = _described(crops, shapes)
    sample = descriptors[:: max(1, len(shapes) // _PCA_SHAPES)]
    centre, axes = principal_axes(sample.reshape(-1, 128))
    batches = [slice(first, first + _BATCH) for first in range(0, len(shapes), _BATCH)]
    errors = (truth - shapes).reshape(len(shapes), -1)
    weights = ridge_regression(
        ((features_of(descriptors[batch], centre, axes), errors[batch]) for batch in batches),
        penalties=np.append(np.full(FEATURES - 1, ridge), 1),  # the bias is all but free
        outputs=2 * POINTS,
    )
    shifts = np.concatenate([features_of(descriptors[batch], centre, axes) @ weights for batch in batches])
    return Regressor(centre=centre, axes=axes, weights=weights), shapes + shifts.reshape(shapes.shape)


def _described(crops: Image, shapes: Floats) -> Image:
    """(shapes, 68, 128) bytes: 520 MB for 6,000 faces, and a third of the size of their features."""
    by_face = shapes.reshape(len(crops), -1, 2)
    descriptors = np.empty((*by_face.shape[:2], 128), np.uint8)
    for face, crop in enumerate(crops):
        descriptors[face] = sift_at(crop, by_face[face])
    return descriptors.reshape(len(shapes), POINTS, 128)


def ridge_regression(batches: Iterable[tuple[Floats, Floats]], penalties: Floats, outputs: int) -> Floats:
    """The (features, outputs) W with the least |XW - Y|² + Σ penalties[f] |W[f]|².

    Each batch is some rows of X and of Y, in float32. Only the normal equations are kept, since there
    are more rows than memory holds.
    """
    gram = np.diag(penalties.astype(np.float32)).T  # in Fortran's order, which BLAS updates in place
    moments = np.zeros((len(penalties), outputs), np.float32)
    for features, targets in batches:
        gram = blas.ssyrk(1, features.T, beta=1, c=gram, overwrite_c=True)  # the upper triangle alone
        moments += features.T @ targets
    return cho_solve(cho_factor(gram, overwrite_a=True), moments)


def principal_axes(descriptors: Image) -> tuple[Floats, Floats]:
    """The mean (128,) of (samples, 128) descriptors, and the (128, 99) axes along which they vary most."""
    axes = np.linalg.eigh(np.cov(descriptors, rowvar=False)).eigenvectors[:, ::-1][:, :COMPONENTS]
    return descriptors.mean(axis=0).astype(np.float32), axes.astype(np.float32)


def features_of(descriptors: Image, centre: Floats, axes: Floats) -> Floats:
    """(shapes, 6733) from (shapes, 68, 128) descriptors, each of which counts as of unit length."""
    reduced = (descriptors.reshape(-1, len(centre)) - centre) @ (axes / _SIFT_LENGTH)
    return np.column_stack([reduced.reshape(len(descriptors), -1), np.ones(len(descriptors), np.float32)])
