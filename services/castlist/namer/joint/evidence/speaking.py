"""The cue of the lines: whose lips move, and whom the camera is on."""

from collections.abc import Iterator

import numpy as np

from castlist.namer.joint.evidence.episode import About, Evidence, Term
from castlist_core.records.arrays import Floats, Integers

_AROUND_SECONDS = 2.0  # whoever speaks is seen during the line or this close to it, nearly always
_ABSENT = 0.02  # the least share of a name's lines that a group is taken to be around for
_TALKING = 1.0  # the lips' log odds
_RESTLESS_SHARE = 0.6
_RESTLESS_TRACKS = 3
_SEEN = 0.3  # of a line, below which the lips may still be closing on the one before


def speaking(evidence: Evidence, groups: Integers) -> Iterator[Term]:
    heard = evidence.heard
    quality = evidence.faces.tracks.weight[heard.tracks]
    yield Term(About.SPEAKING, "seen", heard.seen)
    yield Term(About.SPEAKING, "lips", heard.seen * quality * heard.talking)
    yield Term(About.SPEAKING, "seen as the line begins", heard.seen * heard.opening)
    yield Term(About.FIRST, "has lines", 1.0)
    yield Term(About.FIRST, "around for the lines", np.log(_attendance(evidence, groups).clip(min=_ABSENT)))
    yield Term(About.EXTRA, "talks throughout", _restless(evidence, groups))


def _attendance(evidence: Evidence, groups: Integers) -> Floats:
    """(groups, names) the share of a name's lines around which a group is seen."""
    starts, ends = np.array([(s.start, s.end) for s in evidence.sightings]).T
    attended, spoken = np.zeros((groups.max() + 1, len(evidence.names))), np.zeros(len(evidence.names))
    for turn in evidence.text.turns:
        speakers = [] if turn.off_screen else [evidence.names.index(name) for name in turn.speakers]
        around = (starts < turn.end + _AROUND_SECONDS) & (ends > turn.start - _AROUND_SECONDS)
        attended[groups[around][:, None], speakers] += 1
        spoken[speakers] += 1
    return attended / spoken.clip(min=1)


def _restless(evidence: Evidence, groups: Integers) -> Floats:
    """(groups,) for a face that talks through everyone's lines, as a signer's does: how many those are."""
    heard, restless = evidence.heard, np.zeros(groups.max() + 1)
    for group in np.flatnonzero(np.bincount(groups) >= _RESTLESS_TRACKS):
        own = groups[heard.tracks] == group
        if (talks := own & (heard.lips > _TALKING) & (heard.seen > _SEEN)).any():
            others = ~np.isin(
                heard.turns, heard.turns[heard.names == np.bincount(heard.names[talks]).argmax()]
            )
            meanwhile = (heard.turns >= heard.turns[own].min()) & (heard.turns <= heard.turns[own].max())
            talked, all_told = (len(set(heard.turns[others & rows])) for rows in (talks, meanwhile))
            restless[group] = len(set(heard.turns[talks])) * (talked >= _RESTLESS_SHARE * (all_told + 1))
    return restless
