"""Who each group of tracks is, by belief propagation.

A group is one of three things: more of a *host*, which is a larger group or a remembered face; the first
group of a character; or an extra. A character has at most one first group, and none if their remembered
face is seen. A line's speaker is usually seen. Evidence flows both ways along a link, so a line that a
profile speaks helps to name its host.
"""

from dataclasses import dataclass

import numpy as np

from castlist_core.records.arrays import Floats, Integers

_ROUNDS = 20
_DAMPING = 0.3
_MISTAKEN = 0.05  # the share of lines whose speaker or time is wrong
_LIMIT = 30.0  # on log odds, so that products stay finite
_TINY = 1e-30


@dataclass(frozen=True)
class Lines:
    """One row for each group, line and speaker of it."""

    groups: Integers
    lines: Integers
    """Numbered from 0, with a number for each speaker."""
    names: Integers
    odds: Floats
    """Log odds that the group is the speaker, from its own looks."""
    seen: Floats
    """From 0 to 1."""
    weight: Floats
    """Less for a group with many lines, whose errors repeat."""
    on_screen: float
    """Log odds for a line's speaker being seen at all."""


@dataclass(frozen=True)
class Choices:
    """Log odds. Only their differences within a group matter."""

    extra: Floats
    """(groups,)"""
    first: Floats
    """(groups, names)"""
    name: Floats
    """(groups, names) for the name however it comes."""
    hosts: Integers
    """(groups, links) the likeliest. Remembered faces are numbered after the groups."""
    links: Floats
    """(groups, links)"""
    remembered: Integers
    """(faces,) the name of each."""
    lines: Lines
    cavity: float
    """From 0 to 1. At 1 this is plain belief propagation, which is too sure which of two has which name."""


@dataclass(frozen=True)
class Beliefs:
    names: Floats
    """(groups, names + 1) probabilities. The last is that of being none of them."""
    links: Floats
    """(groups, links) the probability of each."""


def believe(choices: Choices) -> Beliefs:
    count, names = choices.first.shape
    hosts, links = choices.hosts, _exp(choices.links)
    known = np.eye(names + 1)[choices.remembered]
    recalls = np.concatenate([np.zeros((count, names)), known[:, :-1]])[hosts]  # the name that a link takes
    roots = _exp(np.column_stack([choices.first, choices.extra]))
    free = np.ones_like(roots)  # how far the other groups leave each name to this one
    upward = np.zeros((*links.shape, names + 1))  # log messages to the hosts
    from_lines = np.zeros(len(choices.lines.odds))
    beliefs = np.tile(np.eye(names + 1)[-1], (count, 1))
    cells = (hosts[..., None] * (names + 1) + np.arange(names + 1)).ravel()
    for _ in range(_ROUNDS):
        from_lines += (1 - _DAMPING) * (_from_lines(choices.lines, beliefs, from_lines) - from_lines)
        from_guests = np.bincount(cells, upward.ravel(), (count + len(known)) * (names + 1))
        own = np.asarray(from_guests, float).reshape(-1, names + 1)[:count]
        own[:, :-1] += choices.name
        np.add.at(own, (choices.lines.groups, choices.lines.names), from_lines)
        own = np.exp(own - own.max(axis=1, keepdims=True)) + _TINY

        downward = _normalised(np.concatenate([beliefs, known])[hosts] * np.exp(-upward))
        by_link = links[..., None] * downward * own[:, None]
        as_root = roots * free * own
        through = by_link.sum(axis=2)
        beliefs = _normalised(as_root + by_link.sum(axis=1))

        otherwise = as_root.sum(axis=1, keepdims=True) + _others(through, axis=1)
        message = np.log1p(links[..., None] * own[:, None] / otherwise[..., None])
        upward += (1 - _DAMPING) * ((message - message.max(axis=2, keepdims=True)).clip(min=-_LIMIT) - upward)
        bids = (roots * own / (through.sum(axis=1, keepdims=True) + _others(as_root, axis=1) + _TINY))[:, :-1]
        bids += np.einsum("gl,gln->gn", through / (otherwise + _TINY), recalls)
        taken = (1 + _others(bids, axis=0)) ** choices.cavity * (1 + bids.sum(axis=0)) ** (1 - choices.cavity)
        free[:, :-1] = np.sqrt(free[:, :-1] / taken)
    return Beliefs(beliefs, through / (as_root.sum(axis=1) + through.sum(axis=1))[:, None])


def _from_lines(lines: Lines, beliefs: Floats, before: Floats) -> Floats:
    """(rows,) log odds for the speaker's name. Being seen earns nothing once another group is the speaker."""
    chance = beliefs[lines.groups, lines.names]
    chance = chance / (chance + (1 - chance) * np.exp(before) + _TINY)
    absent = np.log1p(-(chance * lines.seen).clip(max=1 - 1e-6))
    nobody_else = np.exp(np.bincount(lines.lines, absent)[lines.lines] - absent)
    gain = -np.log1p(nobody_else * np.expm1(-lines.on_screen))
    return lines.weight * np.log(_MISTAKEN + (1 - _MISTAKEN) * np.exp(lines.odds + lines.seen * gain))


def _exp(odds: Floats) -> Floats:
    return np.exp(odds.clip(max=_LIMIT))


def _normalised(values: Floats) -> Floats:
    return values / (values.sum(axis=-1, keepdims=True) + 1e-300)


def _others(values: Floats, axis: int) -> Floats:
    """Each entry's sum of all the others along an axis. Subtracting it from the total would lose them."""
    values = np.moveaxis(values, axis, 0)
    sums = np.zeros_like(values)
    sums[1:] += values[:-1].cumsum(axis=0)
    sums[:-1] += values[:0:-1].cumsum(axis=0)[::-1]
    return np.moveaxis(sums, 0, axis)
