"""Who is in a scene with whom, and for how long (Marter et al.)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from castlist.namer.papers.scenes_to_shots import shots_touched
from castlist_core.records.arrays import Floats
from castlist_core.records.base import Span
from castlist_core.records.text import Scene


@dataclass(frozen=True)
class CoOccurrence:
    names: tuple[str, ...]
    """Those who have a scene in the video, the longest present first."""
    shares: Floats
    """(names, names) the paper's E: the time in scenes that hold both, with each row summing to 1."""
    shots: tuple[frozenset[int], ...]
    """For each name, the shots of its scenes."""

    @classmethod
    def of(cls, scenes: Sequence[Scene], shots: Sequence[Span]) -> Self:
        """A shot that two scenes have grown into counts once. Frames are in proportion to seconds."""
        together: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for scene in scenes:
            for x, y in product(scene.characters, repeat=2):
                together[x, y].update(shots_touched(scene, shots))

        def seconds(x: str, y: str) -> float:
            return sum(shots[shot].seconds for shot in sorted(together[x, y]))

        present = {name for scene in scenes for name in scene.characters if seconds(name, name) > 0}
        names = tuple(sorted(present, key=lambda name: (-seconds(name, name), name)))
        counts = np.reshape([seconds(x, y) for x, y in product(names, repeat=2)], (len(names), len(names)))
        own_shots = tuple(frozenset(together[name, name]) for name in names)
        return cls(names, counts / counts.sum(axis=1, keepdims=True), own_shots)

    @property
    def tells_nobody_apart(self) -> bool:
        """Several characters are always all together, as in a script with no scene headings."""
        return len(self.names) > 1 and bool((self.shares == self.shares[0, 0]).all())

    def company(self, character: int) -> list[int]:
        """Everyone in a character's scenes, from the greatest share down. Nobody's exceeds their own."""
        row = self.shares[character]
        return sorted(np.flatnonzero(row).tolist(), key=lambda other: (other != character, -row[other]))
