"""Every described face of an episode, in few enough dimensions to be clustered many times over."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from castlist.namer.settings import MarterSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers


@dataclass(frozen=True)
class FaceSpace:
    points: Floats
    """(faces, dimensions) along the principal components of the descriptors."""
    tracks: Integers
    """(faces,) the index of each one's sighting."""

    @classmethod
    def of(cls, sightings: Sequence[Sighting], settings: MarterSettings) -> Self:
        """At least one sighting has a face. Only a sample is ever held as floats, and then a track."""
        faces = [face for sighting in sightings for face in sighting.faces]
        sample = np.array(faces[:: math.ceil(len(faces) / settings.sampled_faces)], np.float32)
        mean = sample.mean(axis=0)
        sample -= mean
        *_, axes = randomized_svd(
            sample, min(settings.dimensions, *sample.shape), n_iter=2, random_state=settings.seed
        )
        return cls(
            np.concatenate([(s.faces - mean) @ axes.T for s in sightings if len(s.faces)]),
            np.repeat(np.arange(len(sightings)), [len(s.faces) for s in sightings]),
        )
