"""The similarity of two tracks by Everingham et al. (section 4): that of their two most similar faces."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics.pairwise import additive_chi2_kernel

from castlist.namer.settings import EveringhamSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers

_FACES_AT_ONCE = 512  # of one track, which bounds the memory for a long one


def log_similarities(
    tracks: Sequence[Sighting], exemplars: Sequence[Sighting], settings: EveringhamSettings
) -> Floats:
    """(tracks, exemplars) log S. Every exemplar has a described face; a track with none is like nobody."""
    logs = np.full((len(tracks), len(exemplars)), -np.inf)
    if not exemplars:
        return logs
    pieces = (piece for track in (*tracks, *exemplars) for piece in track.clothes)
    bins = np.unique(np.concatenate([piece.bins for piece in pieces]))
    faces = np.concatenate([exemplar.faces for exemplar in exemplars], dtype=np.float32)
    clothes = np.concatenate([_dense(exemplar, bins) for exemplar in exemplars])
    firsts = np.cumsum([0, *(len(exemplar.faces) for exemplar in exemplars[:-1])])
    squares = np.einsum("ij,ij->i", faces, faces)
    for row, track in zip(logs, tracks, strict=True):
        own_clothes = _dense(track, bins)
        for start in range(0, len(track.faces), _FACES_AT_ONCE):
            part = slice(start, start + _FACES_AT_ONCE)
            own = track.faces[part].astype(np.float32)
            squared = np.einsum("ij,ij->i", own, own)[:, None] + squares - 2 * own @ faces.T
            face = np.sqrt(squared.clip(min=0))
            clothing = np.nan_to_num(chi_squared(own_clothes[part], clothes), nan=settings.unseen_clothing)
            costs = face / (2 * settings.face_sigma**2) + clothing / (2 * settings.clothing_sigma**2)
            np.maximum(row, -np.minimum.reduceat(costs.min(axis=0), firsts), out=row)
    return logs


def chi_squared(few: Floats, many: Floats) -> Floats:
    """(few, many) half the sum of (a - b)² / (a + b), for histograms that sum to 1; NaN for empty ones."""
    used = few.any(axis=0)  # in every other bin the term is just b, and that is most of them
    inside, whole = np.ascontiguousarray(many[:, used]), many.sum(axis=1)
    within = -additive_chi2_kernel(np.ascontiguousarray(few[:, used]), inside) if used.any() else 0
    distances = (within + whole - inside.sum(axis=1)) / 2
    return np.where(np.outer(few.any(axis=1), whole > 0), distances, np.nan)


def _dense(track: Sighting, bins: Integers) -> Floats:
    """(views, bins)"""
    lengths = np.concatenate([piece.lengths for piece in track.clothes])
    columns = np.searchsorted(bins, np.concatenate([piece.bins for piece in track.clothes]))
    histograms = np.zeros((len(lengths), len(bins)), np.float32)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    histograms[rows, columns] = np.concatenate([piece.shares for piece in track.clothes])
    return histograms
