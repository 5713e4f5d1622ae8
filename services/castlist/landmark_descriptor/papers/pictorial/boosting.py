"""Multiple-instance AdaBoost over Haar features, with confidence-rated stumps (Schapire and Singer, 1999).

A positive example is a bag of the windows round a label, of which only one need look right. Scores are
log-likelihood ratios: with the classes weighted equally, that is what minimises the loss exp(∓score / 2).
"""

from dataclasses import dataclass

import numpy as np

from castlist.landmark_descriptor.papers.pictorial.haar import Examples, Features
from castlist_core.records.arrays import Flags, Floats, Integers
from castlist_core.records.pictorial import Stumps

LEVELS = 32
"""Thresholds tried for a feature, evenly spaced over its responses."""
SMOOTHING = 1e-3
"""Share of the weight added to each class on each side of a stump, so that a pure side's vote is finite."""


@dataclass(frozen=True)
class BoostingSettings:
    rounds: int = 300
    """Stumps in a classifier. The time to train and to find grows in step."""
    features: int = 600
    """Drawn afresh for each round, from about 90,000."""
    examples: int = 800
    """Drawn by weight for each round, to choose its stump. Its votes come from all the examples."""
    shrinkage: float = 0.4
    """Share of each vote that is kept: small steps carry over better to other faces."""


def example_weights(scores: Floats, bags: Integers) -> Floats:
    """(examples,) the slope of the loss, summing to 1. Those in none of the (bags, size) are negative.

    A bag's likelihood ratio is the mean of its members', so its weight goes to those that look best.
    """
    weights = np.exp(scores / 2) / (len(scores) - bags.size)
    ratios = np.exp(scores[bags])
    shares = ratios / ratios.sum(axis=1, keepdims=True)
    weights[bags] = shares / np.sqrt(ratios.mean(axis=1, keepdims=True)) / len(bags)
    weights /= weights.sum()
    return weights


def best_split(responses: Floats, positive: Flags) -> tuple[int, float]:
    """The row of (features, examples), and its threshold, that best parts examples of equal weight."""
    lowest = responses.min(axis=1, keepdims=True)
    steps = np.maximum(responses.max(axis=1, keepdims=True) - lowest, 1e-6) / (LEVELS - 0.5)
    bins = ((responses - lowest) / steps).astype(np.int32)
    bins += np.arange(len(responses), dtype=np.int32)[:, None] * 2 * LEVELS
    bins += positive * np.int32(LEVELS)
    counts = np.bincount(bins.ravel(), minlength=len(responses) * 2 * LEVELS)
    below = counts.reshape(-1, 2, LEVELS).cumsum(axis=2)
    above = below[:, :, -1:] - below
    losses = np.sqrt(below.prod(axis=1)) + np.sqrt(above.prod(axis=1))
    feature, level = divmod(int(losses.argmin()), LEVELS)
    return feature, float(lowest[feature, 0] + (level + 1) * steps[feature, 0])


def stump_votes(above: Flags, positive: Flags, weights: Floats) -> Floats:
    """(2,) the log of the positive weight over the negative, below a threshold and above it."""
    sides = np.bincount(2 * above + positive, weights, minlength=4).reshape(2, 2) + SMOOTHING
    return np.log(sides[:, 1] / sides[:, 0])


def boost(examples: Examples, bags: Integers, settings: BoostingSettings, rng: np.random.Generator) -> Stumps:
    """Learn to tell the (bags, size) positive examples from the rest."""
    pool = Features.every()
    positive = np.isin(np.arange(len(examples)), bags)
    scores = np.zeros(len(examples))
    stumps = []
    for _ in range(settings.rounds):
        weights = example_weights(scores, bags)
        evenly = (np.arange(settings.examples) + rng.random()) / settings.examples
        drawn = np.searchsorted(weights.cumsum()[:-1], evenly)
        tried = rng.integers(len(pool), size=settings.features)
        best, threshold = best_split(pool[tried].matrix() @ examples.windows(drawn), positive[drawn])
        feature = tried[best]
        above = examples.responses(pool.corners[feature], pool.factors[feature]) > threshold
        vote = settings.shrinkage * stump_votes(above, positive, weights)
        scores += np.where(above, vote[1], vote[0])
        stumps.append((feature, threshold, vote))
    chosen, thresholds, votes = map(list, zip(*stumps, strict=True))
    return Stumps(
        corners=pool.corners[chosen].astype(np.int16),
        factors=pool.factors[chosen],
        thresholds=np.array(thresholds, np.float32),
        votes=np.array(votes, np.float32),
    )


class Classifier:
    """Trained stumps, arranged to score many windows at once."""

    def __init__(self, stumps: Stumps) -> None:
        self._features = Features(stumps.corners, stumps.factors).matrix()
        self._thresholds = stumps.thresholds[:, None]
        self._all_below = stumps.votes[:, 0].sum()
        self._gains = stumps.votes[:, 1] - stumps.votes[:, 0]

    def log_ratios(self, windows: Floats) -> Floats:
        """(windows,) for (SPAN², windows)."""
        return self._all_below + self._gains @ (self._features @ windows > self._thresholds)
