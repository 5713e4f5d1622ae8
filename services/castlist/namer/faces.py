"""What faces say about whether two groups of tracks are one person."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from castlist.namer.settings import FaceSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers

# How much of a person's likeness a view holds, by its quality.
_QUALITY, _RELIABILITY = (0.1, 0.3, 0.45, 0.65, 0.85), (0.05, 0.25, 0.55, 0.8, 1.0)


@dataclass(frozen=True)
class Likenesses:
    """Sums over the tracks of each group, from which the mean cosine between two groups follows."""

    faces: Floats
    """(groups, dimensions) of descriptors, weighted by reliability."""
    weight: Floats
    """(groups,) of reliabilities."""
    squares: Floats
    """(groups,) of their squares."""

    @classmethod
    def of(cls, sightings: Sequence[Sighting]) -> Self:
        """One group for each track."""
        faces = np.array([s.quality**2 @ s.faces.astype(np.float32) for s in sightings])
        reliability = np.interp([s.quality.max() for s in sightings], _QUALITY, _RELIABILITY).astype(
            np.float32
        )
        faces *= (reliability / (np.linalg.norm(faces, axis=1) + 1e-9))[:, None]
        return cls(faces, reliability, reliability**2)

    def __getitem__(self, groups: Integers | slice) -> "Likenesses":
        return Likenesses(self.faces[groups], self.weight[groups], self.squares[groups])

    def summed(self, groups: Integers) -> "Likenesses":
        """`groups` gives each row's new group, numbered from 0."""
        return Likenesses(*(sum_by(groups, part) for part in (self.faces, self.weight, self.squares)))

    def evidence(self, others: "Likenesses", settings: FaceSettings) -> Floats:
        """(groups, others) log odds of one person, from two Gaussians of equal variance."""
        weight = np.outer(self.weight, others.weight)
        reliability = np.outer(self.squares, others.squares) / weight
        excess = self.faces @ others.faces.T / weight - settings.different
        expected = settings.gain * reliability
        variance = settings.lookalike**2 + settings.noise**2 * reliability / weight
        odds: Floats = expected * (excess - expected / 2) / variance
        return odds


def sum_by(groups: Integers, rows: Floats) -> Floats:
    sums = np.zeros((groups.max() + 1, *rows.shape[1:]), rows.dtype)
    np.add.at(sums, groups, rows)
    return sums
