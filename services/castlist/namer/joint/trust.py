"""How far the text can be believed. It may be another episode's, and then its names are all wrong."""

import numpy as np

from castlist.namer.joint.evidence.episode import Evidence
from castlist_core.records.arrays import Floats, Integers

_PRIOR = 1.2  # log odds. With no evidence, a name stays under the 0.8 at which review shows it
_PLENTY = 6.0
_CHANCE_DEVIATIONS = 2.8  # the most that a wrong text reached
_ODDS_PER_DEVIATION = 2.0
_MIN_LINES = 6
_MAX_LINES = 300


def trust_in_text(evidence: Evidence, groups: Integers) -> float:
    """The probability that it is this video's: by the sound, and by its speakers keeping to their faces."""
    odds = _PRIOR + evidence.text_fit
    if odds < _PLENTY:
        odds += _ODDS_PER_DEVIATION * max(_consistency(evidence, groups) - _CHANCE_DEVIATIONS, 0)
    return float(1 / (1 + np.exp(-odds)))


def _consistency(evidence: Evidence, groups: Integers) -> float:
    """In standard deviations over the same lines with their speakers moved along, forwards and backwards."""
    heard = evidence.heard
    turns, turn_of = np.unique(heard.turns, return_inverse=True)
    if len(turns) < _MIN_LINES:
        return 0.0
    lips = evidence.faces.tracks.weight[heard.tracks] * heard.talking.clip(-2, 2)
    speaks = np.zeros((groups.max() + 1, len(turns)))
    np.add.at(speaks, (groups[heard.tracks], turn_of), heard.seen * (1 + lips + heard.opening / 2))
    speakers = np.zeros((len(turns), len(evidence.names)))
    speakers[turn_of, heard.names] = 1
    speaks, speakers = speaks[:, :_MAX_LINES], speakers[:_MAX_LINES]
    speaks = speaks[speaks.any(axis=1)]
    speaks -= speaks.mean(axis=1, keepdims=True)

    def score(lines: Floats) -> float:
        return float((speaks @ lines).max(axis=0, initial=0).sum())

    moved = [
        score(np.roll(own, by, 0)) for own in (speakers, speakers[::-1]) for by in range(1, len(speakers))
    ]
    return float((score(speakers) - np.mean(moved)) / (np.std(moved) + 1e-6))
