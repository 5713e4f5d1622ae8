"""The cue of the editing: who is in the shots around, in what clothes, and from what set-up."""

from collections.abc import Iterator

import numpy as np

from castlist.namer.joint.evidence.episode import About, Evidence, Term
from castlist.namer.joint.evidence.likenesses import sum_by
from castlist.namer.joint.grouping import MAX_HOSTS
from castlist_core.records.arrays import Floats, Integers

_NEARBY_SECONDS = 8.0  # who was seen this recently is likely to be seen again
_MAX_ODDS = 5.0  # a lookalike may stand in the same place, in the same coat


def editing(evidence: Evidence, groups: Integers) -> Iterator[Term]:
    pairs, quality = evidence.pairs, evidence.faces.tracks.weight
    sizes, first, second = np.bincount(groups), *pairs.tracks.T
    shape = (len(sizes), min(len(sizes), MAX_HOSTS))
    hosts, guests = np.sort(groups[pairs.tracks], axis=1).T
    apart, kept = pairs.gaps > 0, (hosts < shape[1]) & (hosts != guests)

    def by_host(values: Floats) -> Floats:
        sums = np.zeros(shape)
        np.add.at(sums, (guests[kept], hosts[kept]), values[kept])
        return sums

    closeness = apart * np.exp(-pairs.gaps.clip(min=0) / _NEARBY_SECONDS)
    # Two tracks of one group are one person, and two good tracks of two large groups are most likely not.
    known = closeness * quality[first] * quality[second] * (sizes[guests] > 1)
    odds = pairs.odds(hosts == guests, known).clip(max=_MAX_ODDS)
    anywhere = np.tril(np.tile(sum_by(groups, quality)[: shape[1]] / quality.sum(), (shape[0], 1)), -1) + 1e-9
    around = anywhere + by_host(closeness) / sizes[:, None]
    alike = anywhere + by_host(closeness * np.exp(odds)) / sizes[:, None]
    yield Term(About.HOST, "habit", np.log(around / around.sum(axis=1, keepdims=True)))
    yield Term(About.HOST, "clothes and set-up", np.log(alike / around))
    yield Term(About.HOST, "in one frame", -by_host(1.0 * ~apart) / np.sqrt(sizes[:, None]))
