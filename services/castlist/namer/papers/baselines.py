"""The two baselines of Everingham et al., which never look at a face."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from castlist.namer.answers import Answer, best_names
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats
from castlist_core.records.text import Turn


def name_by_prior(sightings: Sequence[Sighting], turns: Sequence[Turn]) -> list[Answer]:
    """Every track gets the most frequent speaker."""
    names, shares = _frequencies(turns)
    return best_names(np.tile(shares, (len(sightings), 1)), names, [None] * len(sightings))


def name_by_subtitles(sightings: Sequence[Sighting], turns: Sequence[Turn]) -> list[Answer]:
    """The most frequent of those who speak during a track; if nobody does, the most frequent of all."""
    names, shares = _frequencies(turns)
    starts, ends = np.array([(s.start, s.end) for s in sightings]).reshape(-1, 2).T
    speaks = np.zeros((len(sightings), len(names)), bool)
    for turn in turns:
        for name in turn.speakers:
            speaks[(starts <= turn.end) & (ends >= turn.start), names.index(name)] = True
    speaks[~speaks.any(axis=1)] = True
    scores = speaks * shares
    return best_names(scores / scores.sum(axis=1, keepdims=True), names, [None] * len(sightings))


def _frequencies(turns: Sequence[Turn]) -> tuple[list[str], Floats]:
    counts = Counter(name for turn in turns for name in turn.speakers)
    names = sorted(counts)
    return names, np.array([counts[name] / counts.total() for name in names])
