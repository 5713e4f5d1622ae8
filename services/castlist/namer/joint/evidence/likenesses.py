"""Faces, pooled so that the mean cosine between two groups of tracks is one product."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from castlist_core.records.arrays import Floats, Integers


@dataclass(frozen=True)
class Likenesses:
    """Sums over the tracks of each group."""

    faces: Floats
    """(groups, dimensions) of descriptors, weighted by quality."""
    weight: Floats
    """(groups,) of qualities."""
    squares: Floats
    """(groups,) of their squares."""

    @classmethod
    def joined(cls, parts: Sequence["Likenesses"]) -> Self:
        fields = zip(*((part.faces, part.weight, part.squares) for part in parts), strict=True)
        return cls(*map(np.concatenate, fields))

    def __len__(self) -> int:
        return len(self.weight)

    def __getitem__(self, groups: Integers | slice) -> "Likenesses":
        return Likenesses(self.faces[groups], self.weight[groups], self.squares[groups])

    def pooled(self, rows: Sequence[int]) -> "Likenesses":
        """Some rows as one."""
        return self[np.array(rows)].summed(np.zeros(len(rows), int))

    def summed(self, groups: Integers) -> "Likenesses":
        """`groups` gives each row's new group, numbered from 0."""
        return Likenesses(*(sum_by(groups, part) for part in (self.faces, self.weight, self.squares)))


def sum_by(groups: Integers, rows: Floats) -> Floats:
    sums = np.zeros((groups.max() + 1, *rows.shape[1:]), rows.dtype)
    np.add.at(sums, groups, rows)
    return sums


def max_by(groups: Integers, values: Floats) -> Floats:
    largest = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(largest, groups, values)
    return largest
