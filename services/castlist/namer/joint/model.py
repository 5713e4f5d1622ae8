"""An episode's terms, which any set of weights turns into probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from castlist.namer.joint.beliefs import Choices, Lines, believe
from castlist.namer.joint.evidence.cues import CUES
from castlist.namer.joint.evidence.episode import About, Evidence, Term
from castlist.namer.joint.evidence.pairs import rivals_of
from castlist.namer.joint.grouping import MAX_HOSTS
from castlist_core.records.arrays import Floats, Integers

Weights = Mapping[str, float]

_LINKS = 12  # hosts that are weighed for each group


@dataclass(frozen=True)
class Probabilities:
    names: Floats
    """(tracks, names + 1) the last is that of being none of them."""
    people: Integers
    """(tracks,) shared by those that are most likely one person."""
    spoke: Floats
    """(rows of Heard,) log odds."""


class Model:
    def __init__(self, evidence: Evidence, groups: Integers, weights: Weights) -> None:
        """`weights` only choose each group's likeliest hosts, so others near them do as well."""
        self._evidence = evidence
        self._groups = groups
        self._count = count = int(groups.max()) + 1
        recalled = evidence.recall.names if evidence.recall else ()
        self._remembered = np.array([evidence.names.index(name) for name in recalled], int)
        self._terms = [term for cue in CUES for term in cue(evidence, groups)]

        larger = min(count, MAX_HOSTS)
        to_groups = self._sum(About.HOST, (count, larger), weights)
        to_groups[np.triu_indices(count, m=larger)] = -np.inf
        odds = np.hstack([to_groups, self._sum(About.REMEMBERED, (count, len(recalled)), weights)])
        columns = np.argsort(-odds, axis=1, kind="stable")[:, :_LINKS]
        self._hosts = np.where(columns < larger, columns, columns - larger + count)
        self._impossible = np.isneginf(np.take_along_axis(odds, columns, 1))

        def at_hosts(term: Term) -> Term:
            if term.about not in (About.HOST, About.REMEMBERED):
                return term
            values = np.zeros_like(odds)
            values[:, slice(larger) if term.about is About.HOST else slice(larger, None)] = term.values
            return Term(About.HOST, term.weight, np.take_along_axis(values, columns, 1))

        self._terms = list(map(at_hosts, self._terms))
        heard = evidence.heard
        self._rows, self._row_of = np.unique(
            np.column_stack([groups[heard.tracks], heard.turns, heard.names]), axis=0, return_inverse=True
        )
        self._lines = np.unique(self._rows[:, 1:], axis=0, return_inverse=True)[1]
        self._seen = np.bincount(self._row_of, heard.seen).clip(max=1)
        spoken = {name for turn in evidence.text.turns if not turn.off_screen for name in turn.speakers}
        self._unscripted = np.array([name not in spoken for name in evidence.names], bool)

    def probabilities(self, weights: Weights) -> Probabilities:
        count, names, rows = self._count, len(self._evidence.names), self._rows
        spoke = self._sum(About.SPEAKING, self._row_of.shape, weights)
        lines_seen = np.bincount(rows[:, 0], self._seen)[rows[:, 0]]
        choices = Choices(
            extra=self._sum(About.EXTRA, (count,), weights),
            first=np.where(self._unscripted, -np.inf, self._sum(About.FIRST, (count, names), weights)),
            name=self._sum(About.NAME, (count, names), weights),
            hosts=self._hosts,
            links=np.where(self._impossible, -np.inf, self._sum(About.HOST, self._hosts.shape, weights)),
            remembered=self._remembered,
            lines=Lines(
                groups=rows[:, 0],
                lines=self._lines,
                names=rows[:, 2],
                odds=np.bincount(self._row_of, spoke).astype(float),
                seen=self._seen,
                weight=(1 + lines_seen) ** -weights["repeated lines"],
                on_screen=weights["speaker on screen"],
            ),
            cavity=weights["cavity"],
        )
        beliefs = believe(choices)
        people = self._people(beliefs.links)[self._groups]
        return Probabilities(self._apart(beliefs.names[self._groups]), people, spoke)

    def _people(self, links: Floats) -> Integers:
        """(groups,) each one's likely host's person, unless that would put one person twice in a frame."""
        people = np.arange(self._count + len(self._remembered))
        rivals = rivals_of(self._groups[self._evidence.pairs.together], self._count)
        for group in np.flatnonzero(links.max(axis=1) > 0.5):  # hosts come before their guests
            person = people[self._hosts[group, links[group].argmax()]]
            if person not in people[rivals[group]]:
                people[group] = person
        return people

    def _sum(self, about: About, shape: tuple[int, ...], weights: Weights) -> Floats:
        odds = np.zeros(shape)
        for term in self._terms:
            if term.about is about:
                odds += weights[term.weight] * term.values
        return odds

    def _apart(self, names: Floats) -> Floats:
        """Two faces of one frame do not share a name."""
        left = np.ones_like(names)
        first, second = self._evidence.pairs.together.T
        for one, other in ((first, second), (second, first)):
            np.multiply.at(left[:, :-1], one, 1 - names[other, :-1] + 1e-6)
        return names * left / (names * left).sum(axis=1, keepdims=True)
