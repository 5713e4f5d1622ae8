"""From probabilities to an answer for each track, with its reasons."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from castlist_core.records.arrays import Floats, Integers

_RUNNERS_UP = 3
_WORTH_MENTION = 0.01

Rivals = Sequence[Sequence[int]]
"""For each track, those that share a frame with it."""


@dataclass(frozen=True)
class Answer:
    name: str | None
    confidence: float
    runners_up: tuple[tuple[str, float], ...]
    group: int
    """Shared by the tracks that are taken to be one person."""
    lines: tuple[int, ...] = ()
    """The turns that it was seen to speak."""
    match: int | None = None
    """Otherwise, the track that it looks most like among those of its name that were."""
    exemplar: str | None = None
    """By the papers' methods, the name of which it is an exemplar."""
    remembered: bool = False
    correction: str | None = None
    spread: bool = False

    def renamed(self, names: Mapping[str, str]) -> "Answer":
        """Two names that become one pool their chances."""
        chances: defaultdict[str, float] = defaultdict(float)
        for own, chance in self.runners_up:
            chances[names.get(own, own)] += chance
        name = self.name and names[self.name]
        confidence = self.confidence + (chances.pop(name, 0) if name else 0)
        others = sorted(chances.items(), key=lambda other: -other[1])
        return replace(
            self,
            name=name,
            confidence=min(confidence, 1),
            runners_up=tuple((own, min(chance, 1)) for own, chance in others),
            exemplar=self.exemplar and names.get(self.exemplar, self.exemplar),
        )

    def doubted(self, ceiling: float, other: str | None) -> "Answer":
        """No surer than `ceiling`. What it loses goes to another name."""
        lost, chances = max(self.confidence - ceiling, 0), dict(self.runners_up)
        if other and other != self.name:
            chances[other] = chances.get(other, 0) + lost
        others = sorted(chances.items(), key=lambda own: -own[1])[:_RUNNERS_UP]
        return replace(self, confidence=self.confidence - lost, runners_up=tuple(others))

    def withheld_under(self, confidence: float) -> "Answer":
        if self.name is None or self.confidence >= confidence:
            return self
        nobody = 1 - self.confidence - sum(chance for _, chance in self.runners_up)
        runners_up = ((self.name, self.confidence), *self.runners_up)[:_RUNNERS_UP]
        return Answer(None, max(nobody, 0), runners_up, self.group, exemplar=self.exemplar)


def answers_from(
    probabilities: Floats, names: Sequence[str], people: Integers, rivals: Rivals, threshold: float
) -> list[Answer]:
    """`probabilities` is (tracks, names)."""
    chosen = _choices(probabilities, rivals, threshold)
    return [_answer(*own, names) for own in zip(probabilities, chosen, people.tolist(), strict=True)]


def settled(answers: Sequence[Answer], rivals: Rivals, threshold: float) -> list[Answer]:
    """Name the tracks that were in doubt only between characters who have since been merged."""
    new = list(answers)
    for track, answer in enumerate(answers):
        if answer.name is None and answer.runners_up:
            (name, chance), *others = answer.runners_up
            if chance >= threshold and all(new[other].name != name for other in rivals[track]):
                new[track] = replace(answer, name=name, confidence=chance, runners_up=tuple(others))
    return new


def best_names(scores: Floats, names: Sequence[str], exemplars: Sequence[str | None]) -> list[Answer]:
    """Each track's best name, as the papers give it. `scores` is (tracks, names), from 0 to 1."""
    answers = (
        _answer(row, int(row.argmax()) if row.any() else None, track, names)
        for track, row in enumerate(scores)
    )
    return [
        # With no score at all, nothing is known: not even that the face is none of the characters.
        replace(answer, exemplar=exemplar, confidence=answer.confidence if answer.name else 0.0)
        for answer, exemplar in zip(answers, exemplars, strict=True)
    ]


def _choices(probabilities: Floats, rivals: Rivals, threshold: float) -> list[int | None]:
    """The surest tracks choose first, and two faces in one frame never share a name."""
    chosen: list[int | None] = [None] * len(probabilities)
    best = probabilities.max(axis=1, initial=0)
    for track in np.argsort(-best, kind="stable")[: (best >= threshold).sum()]:
        column = int(probabilities[track].argmax())
        if all(chosen[other] != column for other in rivals[track]):
            chosen[track] = column
    return chosen


def _answer(row: Floats, choice: int | None, group: int, names: Sequence[str]) -> Answer:
    others = [
        column for column in np.argsort(-row, kind="stable")[: _RUNNERS_UP + 1].tolist() if column != choice
    ]
    return Answer(
        name=None if choice is None else names[choice],
        confidence=float(np.clip(1 - row.sum() if choice is None else row[choice], 0, 1)),
        runners_up=tuple((names[c], float(row[c])) for c in others[:_RUNNERS_UP] if row[c] >= _WORTH_MENTION),
        group=group,
    )
