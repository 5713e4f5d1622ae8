"""The weights under which the truth is likeliest, held near a first guess, since reels are few."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from castlist.lab.fitting.reels import Reel
from castlist.namer.joint.model import Weights
from castlist_core.records.arrays import Floats

FIRST_GUESS = {
    "like": 1.2,
    "unlike": 1.2,
    "remembered": 0.0,
    "habit": 0.8,
    "clothes and set-up": 1.0,
    "in one frame": 5.0,
    "seen": 0.0,
    "lips": 1.0,
    "seen as the line begins": 0.8,
    "speaker on screen": 2.0,
    "repeated lines": 0.3,
    "has lines": -1.0,
    "around for the lines": 1.0,
    "talks throughout": 3.0,
    "not in the scene": 0.5,
    "extra": -2.0,
    "small": 0.5,
    "brief": 0.5,
    "unclear": 0.5,
    "weakly detected": 0.5,
    "cavity": 0.9,
}
"""Every weight. One of which the reels say nothing keeps this value."""

_BOUNDS = {
    **dict.fromkeys(("remembered", "seen", "has lines", "extra"), (None, None)),
    "repeated lines": (0.3, 1),  # or a listener who is in shot for many lines would take the speaker's name
    "cavity": (0.5, 0.95),
}
"""Any other weight is at least 0: each term has the sign of what it means."""

_FIRMNESS = 1.5  # a weight that moves by 1 must make the truth this much likelier, in nats
_COPY = 0.3  # how much a copy counts, since it repeats its reel's people
_ROUNDS = 12


def fitted(reels: Sequence[Reel]) -> dict[str, float]:
    names, guess = list(FIRST_GUESS), np.array(list(FIRST_GUESS.values()))
    models = [reel.model(FIRST_GUESS) for reel in reels]

    def loss(values: Floats) -> float:
        weights = dict(zip(names, values.tolist(), strict=True))
        own = sum(
            (_COPY if r.is_copy else 1) * r.loss(m, weights) for r, m in zip(reels, models, strict=True)
        )
        return own + _FIRMNESS * float(((values - guess) ** 2).sum())

    bounds = [_BOUNDS.get(name, (0, None)) for name in names]
    best = minimize(loss, guess, method="L-BFGS-B", bounds=bounds, options={"maxiter": _ROUNDS, "eps": 1e-4})
    return dict(zip(names, (best.x.round(2) + 0).tolist(), strict=True))


def total_loss(reels: Sequence[Reel], weights: Weights) -> float:
    return sum((_COPY if reel.is_copy else 1) * reel.loss(reel.model(weights), weights) for reel in reels)
