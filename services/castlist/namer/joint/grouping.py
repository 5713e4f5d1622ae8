"""The first groups: tracks whose faces alone show that they are one person."""

import numpy as np

from castlist.namer.joint.evidence.context import Pairs
from castlist.namer.joint.evidence.faces import Likenesses
from castlist.namer.settings import FaceSettings
from castlist_core.records.arrays import Integers


def group_by_face(tracks: Likenesses, pairs: Pairs, settings: FaceSettings, sure: float) -> Integers:
    """(tracks,) each one's group. The best views come first, so that they found the groups."""
    rivals = pairs.rivals(len(tracks.weight))
    groups = np.full(len(rivals), -1)
    sums = Likenesses(*map(np.zeros_like, (tracks.faces, tracks.weight, tracks.squares)))
    count = 0
    for track in np.argsort(-tracks.weight, kind="stable"):
        odds = tracks[track : track + 1].evidence(sums[:count], settings)[0]
        taken = groups[rivals[track]]
        odds[taken[taken >= 0]] = -np.inf
        second, best = np.sort(np.append(odds, [0.0, 0.0]))[-2:]  # 0 is for being someone new
        group = int(odds.argmax()) if best - second >= sure else count
        count += group == count
        groups[track] = group
        sums.faces[group] += tracks.faces[track]
        sums.weight[group] += tracks.weight[track]
        sums.squares[group] += tracks.squares[track]
    return groups
