"""The cue of the framing: extras are small, brief and unclear, and some tracks are no face."""

from collections.abc import Iterator

import numpy as np

from castlist.namer.joint.evidence.episode import About, Evidence, Term
from castlist.namer.joint.evidence.likenesses import max_by, sum_by
from castlist_core.records.arrays import Integers

_CLEAR_SCORE = 0.9  # the detector gives lamps and ears less


def prominence(evidence: Evidence, groups: Integers) -> Iterator[Term]:
    sightings, quality = evidence.sightings, evidence.faces.tracks.weight
    heights = np.log([np.median(s.boxes[:, 3]) for s in sightings])
    seconds = np.array([s.end - s.start + 0.1 for s in sightings])
    # A sitcom's leads are smaller than a drama's extras, so size counts against the episode's own.
    usual = np.average(heights, weights=seconds * quality)
    yield Term(About.EXTRA, "extra", 1.0)
    yield Term(About.EXTRA, "small", (usual - max_by(groups, heights)).clip(min=0))
    yield Term(About.EXTRA, "brief", -np.log(sum_by(groups, seconds)).clip(max=1))
    yield Term(About.EXTRA, "unclear", 1 - max_by(groups, quality))
    scores = max_by(groups, np.array([s.score for s in sightings]))
    yield Term(About.EXTRA, "weakly detected", 10 * (_CLEAR_SCORE - scores).clip(min=0))
