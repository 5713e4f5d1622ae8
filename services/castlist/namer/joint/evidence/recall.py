"""The remembered faces that may be in an episode."""

from collections.abc import Sequence
from dataclasses import dataclass

from castlist.namer.joint.evidence.likenesses import Likenesses
from castlist.namer.joint.evidence.scale import Faces
from castlist_core.records.arrays import Floats, Integers


@dataclass(frozen=True)
class Recall:
    episode: Faces
    """By the metric that all episodes share."""
    faces: Likenesses
    names: Sequence[str]
    """One for each of `faces`."""

    def odds(self, groups: Integers) -> Floats:
        """(groups, faces) of one person."""
        return self.episode.scale.evidence(self.episode.tracks.summed(groups), self.faces)
