"""The cue of the script's scenes: who is in the room."""

from collections.abc import Iterator

import numpy as np

from castlist.namer.joint.evidence.episode import About, Evidence, Term
from castlist.namer.joint.evidence.likenesses import sum_by
from castlist_core.records.arrays import Integers


def scenes(evidence: Evidence, groups: Integers) -> Iterator[Term]:
    starts, ends = np.array([(s.start, s.end) for s in evidence.sightings]).T
    absent, longest = np.zeros((len(starts), len(evidence.names))), np.zeros(len(starts))
    for scene in evidence.text.scenes:
        shared = np.minimum(ends, scene.end) - np.maximum(starts, scene.start) + 1e-3
        absent[shared > longest] = [name not in scene.characters for name in evidence.names]
        longest = np.maximum(longest, shared)
    # A group's tracks mostly share a scene, so being absent from it counts less than once for each.
    damping = np.sqrt(np.bincount(groups))[:, None]
    yield Term(About.NAME, "not in the scene", -sum_by(groups, absent) / damping)
