"""What faces say about whether two groups of tracks are one person."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from castlist.namer.joint.evidence.metric import track_descriptors
from castlist.namer.settings import FaceSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers

# How much of a person's likeness a view holds, by its quality.
_QUALITY, _RELIABILITY = (0.1, 0.3, 0.45, 0.65, 0.85), (0.05, 0.25, 0.55, 0.8, 1.0)
_FREEDOM = 12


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
    def of(cls, sightings: Sequence[Sighting], settings: FaceSettings) -> Self:
        """One group for each track."""
        reliability = np.interp([s.quality.max() for s in sightings], _QUALITY, _RELIABILITY).astype(
            np.float32
        )
        return cls(track_descriptors(sightings, settings) * reliability[:, None], reliability, reliability**2)

    @classmethod
    def joined(cls, parts: Sequence["Likenesses"]) -> Self:
        fields = zip(*((part.faces, part.weight, part.squares) for part in parts), strict=True)
        return cls(*map(np.concatenate, fields))

    def __len__(self) -> int:
        return len(self.weight)

    def pooled(self, rows: Sequence[int]) -> "Likenesses":
        """Some rows as one."""
        return self[np.array(rows)].summed(np.zeros(len(rows), int))

    def __getitem__(self, groups: Integers | slice) -> "Likenesses":
        return Likenesses(self.faces[groups], self.weight[groups], self.squares[groups])

    def summed(self, groups: Integers) -> "Likenesses":
        """`groups` gives each row's new group, numbered from 0."""
        return Likenesses(*(sum_by(groups, part) for part in (self.faces, self.weight, self.squares)))

    def evidence(self, others: "Likenesses", settings: FaceSettings) -> Floats:
        """(groups, others) log odds of one person, from the mean cosine."""
        weight = np.outer(self.weight, others.weight)
        reliability = np.outer(self.squares, others.squares) / weight
        excess = (self.faces @ others.faces.T / weight - settings.different).clip(0, settings.gain)
        expected = settings.gain * reliability
        # Poor views of different people are more alike than good ones, and less predictably.
        variance = (
            settings.lookalike * (1.5 - reliability / 2)
        ) ** 2 + settings.noise**2 * reliability / weight
        same = _log_density(excess - expected, variance + (settings.change * reliability) ** 2)
        return same - _log_density(excess, variance)


def _log_density(deviation: Floats, variance: Floats) -> Floats:
    """Student's t, up to a constant. Its tails allow for a misaligned face or a close relative."""
    return -(_FREEDOM + 1) / 2 * np.log1p(deviation**2 / (_FREEDOM * variance)) - np.log(variance) / 2


def sum_by(groups: Integers, rows: Floats) -> Floats:
    sums = np.zeros((groups.max() + 1, *rows.shape[1:]), rows.dtype)
    np.add.at(sums, groups, rows)
    return sums


def max_by(groups: Integers, values: Floats) -> Floats:
    largest = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(largest, groups, values)
    return largest
