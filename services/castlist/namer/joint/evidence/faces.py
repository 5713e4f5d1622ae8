"""The cue of the faces: the episode's own, and those that the series remembers."""

from collections.abc import Iterator

import numpy as np

from castlist.namer.joint.evidence.episode import About, Evidence, Term
from castlist.namer.joint.grouping import MAX_HOSTS
from castlist_core.records.arrays import Floats, Integers


def faces(evidence: Evidence, groups: Integers) -> Iterator[Term]:
    pooled = evidence.faces.tracks.summed(groups)
    yield from _terms(About.HOST, evidence.faces.scale.evidence(pooled, pooled[:MAX_HOSTS]))
    if recall := evidence.recall:
        yield from _terms(About.REMEMBERED, recall.odds(groups))
        yield Term(About.REMEMBERED, "habit", np.log(recall.faces.weight / recall.faces.weight.sum()))
        yield Term(About.REMEMBERED, "remembered", 1.0)


def _terms(about: About, odds: Floats) -> Iterator[Term]:
    yield Term(about, "like", odds.clip(min=0))
    yield Term(about, "unlike", odds.clip(max=0))
