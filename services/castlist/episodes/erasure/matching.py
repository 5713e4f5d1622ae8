"""Which unnamed tracks surely show a character, by the stored descriptors.

What is found is deleted for good, so the bar comes from the faces at hand: where they do not set the
character well apart from everyone else who has a name, nothing matches.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from castlist_core.keys import PictureKeys
from castlist_core.records.arrays import Floats
from castlist_core.records.faces import Descriptions, Tracks
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run
from castlist_core.store import Store

_OTHERS_QUANTILE = 0.95  # not the greatest, since a few of the others' tracks are the character's, misnamed
_MIN_GAP = 0.2  # in cosine: four deviations of two people's likeness, by the standard pack


def faces_of(store: Store, run: Run) -> Mapping[str, Floats]:
    """By a track's id, (dimensions,) its mean descriptor, of unit length."""
    keys, faces = PictureKeys(run), {}
    for segment in store.read(keys.scan, Scan).segments:
        if not (described := store.find(keys.descriptions[segment.index], Descriptions)):
            continue
        tracks = store.read(keys.tracks[segment.index], Tracks).tracks
        for track, description in zip(tracks, described.tracks, strict=True):
            for name, looks in description.pieces(track):
                if (views := np.isin(description.views, looks)).any():
                    weights = description.quality[views].astype(np.float32)
                    faces[name] = _unit(weights @ description.faces[views])
    return faces


def sure_matches(own: Sequence[Floats], others: Sequence[Floats], unnamed: Sequence[Floats]) -> list[int]:
    """Those of `unnamed` that are nearer to a usual track of the character than to the likest of others."""
    if len(own) < 2 or not others:
        return []
    total = np.sum(own, axis=0)
    usual = np.median([face @ _unit(total - face) for face in own])
    centre = _unit(total)
    likest = np.quantile([face @ centre for face in others], _OTHERS_QUANTILE)
    if usual - likest < _MIN_GAP:
        return []
    return [number for number, face in enumerate(unnamed) if face @ centre >= (usual + likest) / 2]


def _unit(face: Floats) -> Floats:
    return face / (np.linalg.norm(face) + 1e-9)
