"""Groups: tracks that are beyond doubt one person. A person may have several, which the cues then join."""

import numpy as np

from castlist.namer.joint.evidence.episode import Evidence
from castlist.namer.joint.evidence.likenesses import Likenesses, sum_by
from castlist.namer.joint.evidence.pairs import rivals_of
from castlist.namer.joint.evidence.scale import Scale
from castlist_core.records.arrays import Floats, Integers

MAX_HOSTS = 1000
"""Only the largest groups can take in others, which bounds time and memory."""

_PASSES = 3
_LEAD = 1.0  # log odds


def group_tracks(evidence: Evidence, sure: float) -> Integers:
    """(tracks,) each one's group, from 0 for the largest. A face needs log odds of `sure` to join."""
    tracks, scale, heard = evidence.faces.tracks, evidence.faces.scale, evidence.heard
    spoken = np.zeros((len(tracks), len(evidence.names)))
    np.add.at(spoken, (heard.tracks, heard.names), heard.seen * tracks.weight[heard.tracks] * heard.talking)
    groups: Integers = np.arange(len(tracks))
    for _ in range(_PASSES):  # pooled faces are surer than single ones
        together = groups[evidence.pairs.together]
        groups = _joined(tracks.summed(groups), sum_by(groups, spoken), together, scale, sure)[groups]
    groups = _without_doubtful(groups, tracks, scale, sure)
    return np.argsort(np.argsort(-np.bincount(groups, tracks.weight), kind="stable"))[groups]


def _joined(faces: Likenesses, spoken: Floats, together: Integers, scale: Scale, sure: float) -> Integers:
    """The best faces come first, and found the groups. Lines and lips can only speak against joining one."""
    rivals = rivals_of(together, len(faces))
    groups, count = np.full(len(faces), -1), 0
    sums = Likenesses(*map(np.zeros_like, (faces.faces, faces.weight, faces.squares)))
    sums_spoken = np.zeros_like(spoken)
    for own in np.argsort(-faces.weight, kind="stable"):
        odds = np.append(scale.evidence(faces[own : own + 1], sums[:count])[0], sure)
        taken = groups[rivals[own]]
        odds[taken[taken >= 0]] = -np.inf
        group = int(odds.argmax())
        if group < count and odds[group] + _one_voice(spoken[own], sums_spoken[group]) < sure:
            group = count
        count += group == count
        groups[own] = group
        sums.faces[group] += faces.faces[own]
        sums.weight[group] += faces.weight[own]
        sums.squares[group] += faces.squares[own]
        sums_spoken[group] += spoken[own]
    return groups


def _without_doubtful(groups: Integers, tracks: Likenesses, scale: Scale, sure: float) -> Integers:
    """A track that is not surely like the rest of its group, or is nearly as like another, stands alone."""
    sums, sizes = tracks.summed(groups), np.bincount(groups)
    large = np.flatnonzero(sizes > 1)
    alone = groups.copy()
    for track in np.flatnonzero(sizes[groups] > 2):
        own, others = tracks[track : track + 1], sums[large]
        at = int(np.searchsorted(large, groups[track]))
        others.faces[at] -= own.faces[0]
        others.weight[at] -= own.weight[0]
        others.squares[at] -= own.squares[0]
        odds = scale.evidence(own, others)[0]
        if odds[at] < sure or odds[at] - np.delete(odds, at).max(initial=-np.inf) < _LEAD:
            alone[track] = len(sizes) + track
    return np.unique(alone, return_inverse=True)[1]


def _one_voice(these: Floats, those: Floats) -> float:
    """Log odds that two faces have one name, given each one's odds for every name. At most 0."""
    first, second = (np.append(odds, 0) for odds in (these, those))
    total = np.logaddexp.reduce
    return min(float(total(first + second) + np.log(len(first)) - total(first) - total(second)), 0)
