"""What a regressor sees: SIFT at every point, reduced by PCA, concatenated, and a bias."""

import numpy as np

from castlist_core.records.arrays import Floats, Image
from castlist_core.records.cascade import COMPONENTS

_SIFT_LENGTH = 512  # of OpenCV's descriptors


def principal_axes(descriptors: Image) -> tuple[Floats, Floats]:
    """The mean (128,) of (samples, 128) descriptors, and the (128, 99) axes along which they vary most."""
    axes = np.linalg.eigh(np.cov(descriptors, rowvar=False)).eigenvectors[:, ::-1][:, :COMPONENTS]
    return descriptors.mean(axis=0).astype(np.float32), axes.astype(np.float32)


def features_of(descriptors: Image, centre: Floats, axes: Floats) -> Floats:
    """(shapes, 6733) from (shapes, 68, 128) descriptors, each of which counts as of unit length."""
    reduced = (descriptors.reshape(-1, len(centre)) - centre) @ (axes / _SIFT_LENGTH)
    return np.column_stack([reduced.reshape(len(descriptors), -1), np.ones(len(descriptors), np.float32)])
