"""The remembered faces that may be in an episode, as evidence for their names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castlist.namer.joint.evidence.faces import Likenesses
from castlist.namer.settings import FaceSettings
from castlist_core.records.arrays import Floats, Integers


@dataclass(frozen=True)
class Recall:
    tracks: Likenesses
    """The episode's, by the metric that all episodes share."""
    faces: Likenesses
    names: Sequence[str]
    """One for each of `faces`."""

    def odds(self, groups: Integers, names: Sequence[str], settings: FaceSettings) -> Floats:
        """(groups, names) by the best of each name's faces; 0 for a name that has none."""
        by_face = self.tracks.summed(groups).evidence(self.faces, settings)
        odds = np.zeros((len(by_face), len(names)))
        for name in set(self.names):
            odds[:, names.index(name)] = by_face[:, [own == name for own in self.names]].max(axis=1)
        return odds
