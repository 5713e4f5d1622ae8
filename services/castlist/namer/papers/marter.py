"""Naming by Marter et al.: the faces in a character's scenes are clustered, and named by cluster size."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from castlist.namer.answers import Answer, best_names
from castlist.namer.papers.co_occurrence import CoOccurrence
from castlist.namer.papers.face_space import FaceSpace
from castlist.namer.settings import MARTER, MarterSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.footage import Scan
from castlist_core.records.text import AlignedText


@dataclass(frozen=True)
class Cluster:
    name: str
    tracks: Integers
    """(faces,) the sighting of each face, from the centre outwards. The first face is the exemplar."""


def name_by_co_occurrence(sightings: Sequence[Sighting], text: AlignedText, scan: Scan) -> list[Answer]:
    """Each track gets the majority of its faces' names, over all the characters' clusterings."""
    co_occurrence = CoOccurrence.of(text.scenes, scan.shots)
    names = co_occurrence.names
    votes = np.zeros((len(sightings), len(names)))
    exemplified: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for cluster in named_clusters(sightings, co_occurrence, MARTER):
        votes[:, names.index(cluster.name)] += np.bincount(cluster.tracks, minlength=len(sightings))
        exemplified[int(cluster.tracks[0])][cluster.name] += 1
    # One track can hold the exemplars of several clusterings, and they need not agree.
    exemplars = {track: counts.most_common(1)[0][0] for track, counts in exemplified.items()}
    shares = votes / votes.sum(axis=1, keepdims=True).clip(min=1)
    return best_names(shares, names, [exemplars.get(track) for track in range(len(sightings))])


def named_clusters(
    sightings: Sequence[Sighting], co_occurrence: CoOccurrence, settings: MarterSettings
) -> Iterator[Cluster]:
    """The clusters of each character's scenes in turn. There are none where any naming would be a guess."""
    if co_occurrence.tells_nobody_apart or not any(len(sighting.faces) for sighting in sightings):
        return
    faces = FaceSpace.of(sightings, settings)
    for character, shots in enumerate(co_occurrence.shots):
        inside = np.array([sighting.shot in shots for sighting in sightings])[faces.tracks]
        company = co_occurrence.company(character)
        clusters = _k_means(faces.points[inside], len(company), settings)
        matched = match_by_size(list(map(len, clusters)), co_occurrence.shares[character, company])
        for members, at in zip(clusters, matched, strict=True):
            yield Cluster(co_occurrence.names[company[at]], faces.tracks[inside][members])


def match_by_size(sizes: Sequence[int], shares: Floats) -> list[int]:
    """For each cluster, its index in `shares`, in the order with the least chi-squared distance.

    That order pairs the two by rank: (a - b)² / (a + b) has a negative mixed derivative, so uncrossing
    two pairs never adds to the sum. With too few clusters, the smallest shares go without.
    """
    matched = np.empty(len(sizes), int)
    matched[np.argsort(np.negative(sizes), kind="stable")] = np.argsort(-shares, kind="stable")[: len(sizes)]
    return matched.tolist()


def _k_means(points: Floats, k: int, settings: MarterSettings) -> list[Integers]:
    """Each cluster's indices into `points`, nearest its centre first. Too few points give fewer than k."""
    if not len(points):
        return []
    k = min(k, len(np.unique(points, axis=0)))
    model = KMeans(k, n_init=settings.restarts, random_state=settings.seed).fit(points)
    distances = np.linalg.norm(points - model.cluster_centers_[model.labels_], axis=1)
    outwards = np.argsort(distances, kind="stable")
    return [outwards[model.labels_[outwards] == label] for label in np.unique(model.labels_)]
