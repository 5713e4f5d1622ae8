"""How alike faces are in one episode. Wigs, make-up and animation make everybody more alike.

Faces that share a frame are two people, and the views of one track are one. The face model's usual values
are the prior, and these pairs move it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from castlist.namer.joint.evidence.likenesses import Likenesses
from castlist.namer.joint.evidence.metric import adapted_views
from castlist.namer.settings import FaceSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.arrays import Floats, Integers

_FREEDOM = 8  # of Student's t, whose tails allow for a relative, a misaligned face or another look
_PRIOR_TRACKS = 10.0  # the prior for two people counts as so many good tracks
_PRIOR_GAIN = 0.5  # and that for one person, of whom there are far fewer pairs, as so many
_EM_ROUNDS = 10
_USUAL_DRIFT = 0.05  # of two people's mean cosine, from one ordinary programme to the next
_PAIR_DOUBT = 0.25  # in what a single pair says of that mean: they may be sisters
_MAX_TRACKS = 500  # enough to find what all faces share, and it bounds the cost
_LEAST_QUALITY = 0.03


@dataclass(frozen=True)
class Scale:
    settings: FaceSettings
    """As the episode has moved them."""
    shared: Floats | float = 0.0
    """(dimensions,) what all faces have in common beyond the usual, which is taken out."""
    rest: float = 1.0
    """The squared length of a descriptor without it."""

    def evidence(self, these: Likenesses, those: Likenesses) -> Floats:
        """(these, those) log odds of one person, from the mean cosine."""
        own = self.settings
        quality = np.outer(these.squares / these.weight, those.squares / those.weight)
        expected = own.gain * quality
        excess = (self._means(these) @ self._means(those).T / self.rest - own.different).clip(0, own.gain)
        # Pose and light average out over a group's tracks, and two people's likeness does not.
        per_track = np.add.outer(these.squares / these.weight**2, those.squares / those.weight**2)
        variance = own.lookalike**2 + own.noise**2 * per_track
        same = _log_density(excess - expected, variance + (own.change * quality) ** 2)
        return same - _log_density(excess, variance)

    def _means(self, groups: Likenesses) -> Floats:
        return groups.faces / groups.weight[:, None] - self.shared


@dataclass(frozen=True)
class Faces:
    tracks: Likenesses
    scale: Scale

    @classmethod
    def of(cls, sightings: Sequence[Sighting], together: Integers, prior: FaceSettings) -> Self:
        """`together` is (pairs, 2), the tracks that share a frame."""
        views = adapted_views(sightings, prior)
        means = np.array(
            [np.average(v, 0, s.quality**2 + 1e-6) for v, s in zip(views, sightings, strict=True)]
        )
        means = _unit(means)
        quality = np.array([max(s.quality.max(), _LEAST_QUALITY) for s in sightings], np.float32)
        scale = _without_shared(means, quality, together, prior)
        means = scale.shared + np.sqrt(scale.rest) * _unit(means - scale.shared)
        scale = _fitted(scale, means, quality, together)
        return cls(Likenesses(means * quality[:, None], quality, quality**2), scale)

    @property
    def separation(self) -> float:
        """By how many deviations a usual track is more like its own person than like another."""
        own, quality = self.scale.settings, self.tracks.squares.sum() / self.tracks.weight.sum()
        return float(own.gain * quality**2 / np.hypot(own.lookalike, own.noise))


def _without_shared(means: Floats, quality: Floats, together: Integers, prior: FaceSettings) -> Scale:
    """Take out as much of the common face as brings two people's cosine back to the usual."""
    first, second = together.T
    weights = quality[first] * quality[second]
    excess = (
        weights
        @ (np.einsum("ij,ij->i", means[first], means[second]) - prior.different)
        / (weights.sum() + 1e-6)
    )
    if excess <= 0:
        return Scale(prior)
    excess *= excess**2 / (excess**2 + _USUAL_DRIFT**2 + _PAIR_DOUBT**2 / weights.sum())
    step = len(means) // _MAX_TRACKS + 1
    sample, room = means[::step], 1 - prior.different - excess
    # Each person counts about once, or the lead's own face would be taken out.
    crowd = np.exp((sample @ sample.T - 1) / (room / 3)) @ quality[::step]
    common = np.average(sample, 0, quality[::step] ** 2 / crowd)
    direction = common / np.linalg.norm(common)
    along, lost = float(np.average(means @ direction, weights=quality)), excess / (1 - prior.different)
    amount = along - np.sqrt(max(along**2 - lost, 0))
    return Scale(prior, (amount * direction).astype(np.float32), 1 - 2 * amount * along + amount**2)


def _fitted(scale: Scale, means: Floats, quality: Floats, together: Integers) -> Scale:
    """Fit the pairs' cosines as a mixture of one person's and two people's, by expectation-maximisation."""
    prior, step = scale.settings, len(means) // _MAX_TRACKS + 1
    own, quality = (means[::step] - scale.shared) / np.sqrt(scale.rest), quality[::step]
    may_be_one = np.ones((len(own), len(own)), bool)
    may_be_one[*(together[(together % step == 0).all(axis=1)] // step).T] = False
    pairs = np.triu_indices(len(own), 1)
    cosines, clarity, may_be_one = (own @ own.T)[pairs], np.outer(quality, quality)[pairs], may_be_one[pairs]
    # Each track is in many pairs, but is only one observation.
    weights = clarity**2 * (quality**2).sum() / ((clarity**2).sum() + 1e-9)
    usual = np.hypot(prior.lookalike, np.sqrt(2) * prior.noise)
    different, gain, deviation, share = prior.different, prior.gain, usual, 0.2
    for _ in range(_EM_ROUNDS):
        excess = cosines - different
        odds = _log_density(excess - gain * clarity, deviation**2 + (prior.change * clarity) ** 2)
        odds -= _log_density(excess, deviation**2)
        one = weights * may_be_one / (1 + np.exp(-odds) * (1 - share) / share)
        two = weights - one
        share = (one.sum() + 1) / (weights.sum() + 5)
        different = (two @ cosines + _PRIOR_TRACKS * prior.different) / (two.sum() + _PRIOR_TRACKS)
        gain = (one @ (excess * clarity) + _PRIOR_GAIN * prior.gain) / (one @ clarity**2 + _PRIOR_GAIN)
        deviation = np.sqrt((two @ excess**2 + _PRIOR_TRACKS * usual**2) / (two.sum() + _PRIOR_TRACKS))
    spread = deviation / usual
    moved = replace(
        prior, different=different, gain=gain, lookalike=prior.lookalike * spread, noise=prior.noise * spread
    )
    return replace(scale, settings=moved)


def _unit(rows: Floats) -> Floats:
    return (rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)).astype(np.float32)


def _log_density(deviation: Floats, variance: Floats) -> Floats:
    """Student's t, up to a constant."""
    return -(_FREEDOM + 1) / 2 * np.log1p(deviation**2 / (_FREEDOM * variance)) - np.log(variance) / 2
