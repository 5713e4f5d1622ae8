"""Deciding who each group of tracks is.

A group is one of three things: the main group of a character, more of a larger group (its *host*),
or an extra. A character has at most one main group. Belief propagation over that rule gives the
probability of each choice.
"""

from dataclasses import dataclass

import numpy as np

from castlist_core.records.arrays import Floats

_ROUNDS = 25
_DAMPING = 0.5


@dataclass(frozen=True)
class Options:
    """Log odds of each choice against being an extra. The groups are in order of falling size."""

    text: Floats
    """(groups, names) what lines and scenes say for each name, however the group comes by it."""
    main: Floats
    """(groups, names) the prior of being each character's main group."""
    hosts: Floats
    """(groups, hosts) of being more of each of the largest groups; -inf where that cannot be."""


@dataclass(frozen=True)
class Casting:
    names: Floats
    """(groups, names) the probability of each name. What is left of 1 is that of being none of them."""
    hosts: Floats
    """(groups, hosts) the probability of being more of each host."""


def cast(options: Options) -> Casting:
    text = np.exp(options.text)
    claims = text * np.exp(options.main)
    likeness = np.exp(options.hosts)
    count = likeness.shape[1]
    free = np.ones_like(claims)  # how far the other groups leave each name to this one
    names = np.zeros_like(claims)
    for _ in range(_ROUNDS):
        unnamed = (1 - names[:count].sum(axis=1)).clip(min=0)
        as_main = claims * free
        as_more = text * (likeness @ names[:count])
        as_nobody = 1 + likeness @ unnamed
        rest = as_nobody + as_more.sum(axis=1)
        total = rest + as_main.sum(axis=1)
        names = (as_main + as_more) / total[:, None]
        bids = claims / (rest[:, None] + _others(as_main, axis=1))
        free = free**_DAMPING * (1 + _others(bids, axis=0)) ** (_DAMPING - 1)
    hosts = likeness * (text @ names[:count].T + unnamed) / total[:, None]
    return Casting(names, hosts.clip(max=1))


def _others(values: Floats, axis: int) -> Floats:
    """Each entry's sum of all the others along an axis. Subtracting it from the total would lose them."""
    values = np.moveaxis(values, axis, 0)
    sums = np.zeros_like(values)
    sums[1:] += values[:-1].cumsum(axis=0)
    sums[:-1] += values[:0:-1].cumsum(axis=0)[::-1]
    return np.moveaxis(sums, 0, axis)
