"""A face metric adapted to the episode: what varies within a track is pose, light and expression."""

from collections.abc import Sequence

import numpy as np

from castlist.namer.settings import FaceSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats

_MAX_VIEWS = 1000  # enough to find the main directions, and it bounds the cost


def adapted_views(sightings: Sequence[Sighting], settings: FaceSettings) -> list[Floats]:
    """For each track (views, dimensions), with the directions that say little of identity shrunk."""
    views = [sighting.faces.astype(np.float32) for sighting in sightings]
    faces = np.concatenate(views)
    changes = np.concatenate([own - own.mean(axis=0) for own in views])
    changes = changes[:: len(changes) // _MAX_VIEWS + 1]
    if settings.centred:
        faces -= np.mean([own.mean(axis=0) for own in views], axis=0)
    if settings.adaptation and changes.any():
        # The eigenvectors of the covariance, by way of the smaller Gram matrix.
        variances, mixtures = np.linalg.eigh(changes @ changes.T)
        kept = variances > 1e-6 * variances.max()
        directions = (mixtures[:, kept] / np.sqrt(variances[kept])).T @ changes
        relative = variances[kept] / (variances.sum() / min(changes.shape))
        shrink = 1 - 1 / np.sqrt(1 + settings.adaptation * relative)
        faces -= (faces @ directions.T * shrink) @ directions
    return np.split(faces, np.cumsum([len(own) for own in views])[:-1])
