"""Pairs of tracks that are close in time, and what their clothes and the camera's set-up say of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from castlist.namer.sightings import Sighting
from castlist_core.media.boxes import overlap
from castlist_core.records.arrays import Flags, Floats, Integers

_REACH_SECONDS = 40.0  # further apart, clothes and set-ups say nothing
_SAME_PLACE = 0.2  # the overlap of two boxes
_SAME_PICTURE = 0.4  # two unrelated backdrops correlate less
_USUAL = np.array([-1.3, 1.2, 7.0])
"""Log odds of one person: a constant, and the weights of like clothes and of a like set-up."""
_FIRMNESS = np.array([20.0, 20.0, 1.0])  # of that prior, in pairs


@dataclass(frozen=True)
class Pairs:
    """Each field has one row for each pair, in which the earlier track comes first."""

    tracks: Integers
    """(pairs, 2)"""
    gaps: Floats
    """Seconds between them."""
    likeness: Floats
    """(pairs, 3) whether both show clothes, how alike those are, and how alike the set-ups are."""

    @classmethod
    def of(cls, sightings: Sequence[Sighting]) -> Self:
        """The sightings are in order of their start."""
        starts = np.array([s.start for s in sightings])
        first_boxes = np.array([s.boxes[0] for s in sightings])
        backdrops = _unit(np.array([s.backdrops.reshape(2, -1) for s in sightings], np.float32))
        clothed = np.array([s.clothing is not None for s in sightings])
        clothes = _clothing_roots(sightings)
        tracks, gaps, likeness = [], [], []
        for index, sighting in enumerate(sightings):
            later = slice(index + 1, int(np.searchsorted(starts, sighting.end + _REACH_SECONDS)))
            both = clothed[later] & clothed[index]
            clothing = -np.log(1.02 - clothes[later] @ clothes[index])
            set_up = (backdrops[later, 0] @ backdrops[index, 1] - _SAME_PICTURE).clip(min=0)
            set_up *= overlap(sighting.boxes[-1], first_boxes[later]) >= _SAME_PLACE
            tracks.append(np.column_stack(np.broadcast_arrays(index, np.arange(later.start, later.stop))))
            gaps.append(starts[later] - sighting.end)
            likeness.append(np.column_stack([both, both * clothing, set_up]))
        return cls(*map(np.concatenate, (tracks, gaps, likeness)))

    @property
    def together(self) -> Integers:
        """(pairs, 2) those that share a frame, and so are two people."""
        return self.tracks[self.gaps <= 0]

    def odds(self, same: Flags, known: Floats) -> Floats:
        """(pairs,) log odds of one person, by a logistic fit to the pairs of which the faces tell.

        So clothes count for little without colour or in uniform. `known` is each pair's weight in the fit.
        """
        base = np.log((known @ same + 1) / (known @ ~same + 3))
        weights = _USUAL.copy()
        for _ in range(8):  # Newton's method
            chance = 1 / (1 + np.exp(-base - self.likeness @ weights))
            slope = self.likeness.T @ (known * (same - chance)) - _FIRMNESS * (weights - _USUAL)
            curvature = (self.likeness.T * known * chance * (1 - chance)) @ self.likeness + np.diag(_FIRMNESS)
            weights += np.linalg.solve(curvature, slope).clip(-1, 1)
        return self.likeness @ weights


def rivals_of(together: Integers, count: int) -> list[list[int]]:
    """For each of `count` tracks or groups, those that share a frame with it."""
    rivals: list[list[int]] = [[] for _ in range(count)]
    for one, other in together.tolist():
        rivals[one].append(other)
        rivals[other].append(one)
    return rivals


def _clothing_roots(sightings: Sequence[Sighting]) -> Floats:
    """(tracks, bins) whose dot products are Bhattacharyya coefficients. Unused bins are left out."""
    histograms = {index: s.clothing for index, s in enumerate(sightings) if s.clothing is not None}
    used = np.flatnonzero(sum(histogram > 0 for histogram in histograms.values()))
    roots = np.zeros((len(sightings), len(used)), np.float32)
    for index, histogram in histograms.items():
        roots[index] = histogram[used]
    return np.sqrt(roots, out=roots)


def _unit(vectors: Floats) -> Floats:
    centred = vectors - vectors.mean(axis=-1, keepdims=True)
    unit: Floats = centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6)
    return unit
