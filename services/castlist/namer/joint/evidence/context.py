"""What the editing says about pairs of tracks that are close in time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castlist.namer.settings import ContextSettings
from castlist.namer.sightings import Sighting
from castlist_core.media.boxes import overlap
from castlist_core.records.arrays import Flags, Floats, Integers


@dataclass(frozen=True)
class Pairs:
    """Every pair of nearby tracks, in both orders. Each field has one row for each."""

    tracks: Integers
    """(pairs, 2)"""
    together: Flags
    """They share a frame, so they are two people."""
    closeness: Floats
    """1 for neighbours in time, falling to 0."""
    odds: Floats
    """Log odds of one person, from clothing and the camera's set-up."""

    def rivals(self, count: int) -> list[list[int]]:
        """For each of `count` tracks, those that share a frame with it."""
        rivals: list[list[int]] = [[] for _ in range(count)]
        for track, other in self.tracks[self.together].tolist():
            rivals[track].append(other)
        return rivals


def nearby_pairs(sightings: Sequence[Sighting], settings: ContextSettings) -> Pairs:
    """The sightings are in order of their start."""
    starts = np.array([s.start for s in sightings])
    first_boxes = np.array([s.boxes[0] for s in sightings])
    backdrops = _unit(np.array([s.backdrops.reshape(2, -1) for s in sightings], np.float32))
    clothed = np.array([s.clothing is not None for s in sightings])
    clothes = _clothing_roots(sightings)
    tracks, gaps, odds = [], [], []
    for index, sighting in enumerate(sightings):
        later = slice(index + 1, int(np.searchsorted(starts, sighting.end + settings.reach_seconds)))
        clothing = curve(clothes[later] @ clothes[index], settings.clothing) * clothed[later] * clothed[index]
        set_up = curve(backdrops[later, 0] @ backdrops[index, 1], settings.set_up)
        set_up *= overlap(sighting.boxes[-1], first_boxes[later]) >= settings.same_place
        tracks.append(np.column_stack(np.broadcast_arrays(index, np.arange(later.start, later.stop))))
        gaps.append(starts[later] - sighting.end)
        # One set-up shows the same clothes, so the two are not added.
        odds.append(np.where(set_up > 0, np.maximum(set_up, clothing), clothing))
    ordered, gap = np.concatenate(tracks), np.tile(np.concatenate(gaps), 2)
    return Pairs(
        tracks=np.concatenate([ordered, ordered[:, ::-1]]),
        together=gap <= 0,
        closeness=np.exp(-gap.clip(min=0) / settings.nearby_seconds),
        odds=np.tile(np.concatenate(odds), 2) * (1 - gap.clip(min=0) / settings.reach_seconds),
    )


def _clothing_roots(sightings: Sequence[Sighting]) -> Floats:
    """(tracks, bins) whose dot products are Bhattacharyya coefficients. Unused bins are left out."""
    histograms = {index: s.clothing for index, s in enumerate(sightings) if s.clothing is not None}
    used = np.flatnonzero(sum(histogram > 0 for histogram in histograms.values()))
    roots = np.zeros((len(sightings), len(used)), np.float32)
    for index, histogram in histograms.items():
        roots[index] = histogram[used]
    return np.sqrt(roots, out=roots)


def curve(values: Floats, knots: Sequence[tuple[float, float]]) -> Floats:
    return np.interp(values, *np.array(knots).T)


def _unit(vectors: Floats) -> Floats:
    centred = vectors - vectors.mean(axis=-1, keepdims=True)
    unit: Floats = centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6)
    return unit
