"""Naming by Everingham et al. (sections 3.4 and 4): exemplars, and two classifiers that spread them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.svm import SVC

from castlist.namer.answers import Answer, best_names
from castlist.namer.papers.min_min import log_similarities
from castlist.namer.settings import EveringhamSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Flags, Floats, Integers
from castlist_core.records.text import Turn


def propose_exemplars(sightings: Sequence[Sighting], turns: Sequence[Turn]) -> list[str | None]:
    """For each track, the name that the script gives its speaking frames, if there is exactly one."""
    starts, ends = np.array([(turn.start, turn.end) for turn in turns]).reshape(-1, 2).T
    proposals = []
    for sighting in sightings:
        speaking = sighting.times[sighting.states == 1]
        heard = np.searchsorted(speaking, ends, "right") > np.searchsorted(speaking, starts)
        names = {name for turn in np.flatnonzero(heard).tolist() for name in turns[turn].speakers}
        proposals.append(names.pop() if len(names) == 1 else None)
    return proposals


@dataclass(frozen=True)
class Exemplars:
    """The exemplars, and how like each of them every track is."""

    labels: Sequence[str | None]
    """(tracks,) None for a track that is no exemplar."""
    tracks: Integers
    """(exemplars,)"""
    log_similarity: Floats
    """(tracks, exemplars)"""

    @classmethod
    def of(
        cls, sightings: Sequence[Sighting], labels: Sequence[str | None], settings: EveringhamSettings
    ) -> Self:
        tracks = np.flatnonzero([label is not None for label in labels])
        chosen = [sightings[track] for track in tracks.tolist()]
        return cls(labels, tracks, log_similarities(sightings, chosen, settings))

    @property
    def names(self) -> list[str]:
        return sorted({label for label in self.labels if label is not None})

    def of_name(self, name: str) -> Flags:
        """(exemplars,) whether each has this name."""
        return np.array([self.labels[track] == name for track in self.tracks])


def nearest_neighbour(exemplars: Exemplars) -> list[Answer]:
    """A name's likelihood is the largest similarity to its exemplars. Normalised, it is the posterior."""
    logs, described = exemplars.log_similarity, _described(exemplars)
    posterior = np.zeros((len(logs), len(exemplars.names)))
    if described.any():
        likelihoods = [logs[described][:, exemplars.of_name(name)].max(axis=1) for name in exemplars.names]
        posterior[described] = softmax(np.column_stack(likelihoods), axis=1)
    answers = best_names(posterior, exemplars.names, exemplars.labels)
    for at, answer in enumerate(answers):
        if answer.name and not answer.exemplar:
            answers[at] = replace(answer, match=int(exemplars.tracks[logs[at].argmax()]))
    return answers


def support_vectors(exemplars: Exemplars, settings: EveringhamSettings) -> list[Answer]:
    """One SVM for each name against the rest, with the similarity as its kernel."""
    if len(exemplars.names) < 2:  # there is no rest
        return nearest_neighbour(exemplars)
    kernel = np.exp(exemplars.log_similarity)
    margins = [
        SVC(C=settings.svm_weight, kernel="precomputed")
        .fit(kernel[exemplars.tracks], exemplars.of_name(name))
        .decision_function(kernel)
        for name in exemplars.names
    ]
    # The logistic keeps the order of the scores, and puts them where a confidence must lie.
    scores = expit(np.column_stack(margins)) * _described(exemplars)[:, None]
    return best_names(scores, exemplars.names, exemplars.labels)


def _described(exemplars: Exemplars) -> Flags:
    return exemplars.log_similarity.max(axis=1, initial=-np.inf) > -np.inf
