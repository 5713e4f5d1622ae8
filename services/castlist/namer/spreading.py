"""Applying the editors' verdicts, and carrying each to the tracks that match."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from castlist.namer.answers import Answer
from castlist.namer.evidence import Evidence
from castlist.namer.faces import Likenesses
from castlist.namer.settings import NamingSettings
from castlist_core.records.corrections import Action, Correction


@dataclass(frozen=True)
class Ruling:
    """One correction, and the tracks on which it is the last word."""

    correction: Correction
    character: str | None
    """Who they are, or by `not-this-person` who they are not."""
    tracks: Sequence[int]

    @property
    def name(self) -> str | None:
        return self.character if self.correction.action is Action.NAME else None

    def may_change(self, answer: Answer) -> bool:
        if self.correction.action is Action.NAME:
            return answer.name != self.character
        return self.correction.action is Action.NOT_THIS_PERSON and answer.name == self.character


def corrected(
    answers: Sequence[Answer], rulings: Sequence[Ruling], evidence: Evidence | None, settings: NamingSettings
) -> list[Answer]:
    """Names are ids here. Without `evidence`, as by the papers' methods, nothing spreads."""
    new = list(answers)
    first_group = max((answer.group for answer in answers), default=0) + 1
    ruled = {track for ruling in rulings for track in ruling.tracks}
    for group, ruling in enumerate(rulings, first_group):
        for track in ruling.tracks:
            lines = answers[track].lines if answers[track].name == ruling.name else ()
            new[track] = Answer(ruling.name, 1.0, (), group, lines, correction=ruling.correction.id)
    if not evidence or not rulings:
        return new
    rivals = evidence.pairs.rivals(len(answers))
    followers = _followers(answers, rulings, ruled, evidence.likenesses, settings)
    for *_, track, number in sorted(followers, reverse=True):
        model = new[rulings[number].tracks[0]]
        beside = (new[other] for other in rivals[track] if new[other].correction)
        if not new[track].correction and not any(_is_one_person(model, other) for other in beside):
            new[track] = replace(model, confidence=settings.spread.confidence, lines=(), spread=True)
    for track, answer in enumerate(new):  # two faces of one frame never share a name
        taken = {new[other].name for other in rivals[track] if new[other].correction}
        if answer.name and not answer.correction and answer.name in taken:
            new[track] = Answer(None, 0.5, answer.runners_up, first_group + len(rulings) + answer.group)
    return new


def _is_one_person(a: Answer, b: Answer) -> bool:
    return a.group == b.group or (a.name is not None and a.name == b.name)


def _followers(
    answers: Sequence[Answer],
    rulings: Sequence[Ruling],
    ruled: set[int],
    tracks: Likenesses,
    settings: NamingSettings,
) -> Iterator[tuple[bool, float, int, int]]:
    """Whether a ruling gives a name, the evidence, a track that may follow it, and the ruling's number.

    The greatest wins, since who someone is says more than who they are not.
    """
    limits = settings.spread
    faces = Likenesses.joined([tracks.pooled(ruling.tracks) for ruling in rulings])
    for members in _groups(answers, ruled).values():
        own, whole = tracks[np.array(members)], tracks.pooled(members)
        together, alone = whole.evidence(faces, settings.faces)[0], own.evidence(faces, settings.faces)
        support = sum(1 + len(answers[track].lines) for track in members if answers[track].name)
        for number in np.flatnonzero(np.maximum(together, alone.max(axis=0)) >= limits.odds).tolist():
            ruling, face = rulings[number], faces[number : number + 1]
            whole_follows = together[number] >= limits.odds and support <= limits.support * len(ruling.tracks)
            for track, odds in zip(members, alone[:, number].tolist(), strict=True):
                if not ruling.may_change(answers[track]):
                    continue
                if whole_follows:
                    yield bool(ruling.name), float(together[number]), track, number
                elif odds >= limits.odds and _is_nearer(tracks, track, face, whole):
                    yield bool(ruling.name), odds, track, number


def _groups(answers: Sequence[Answer], ruled: set[int]) -> Mapping[int, list[int]]:
    groups = defaultdict(list)
    for track, answer in enumerate(answers):
        if track not in ruled:
            groups[answer.group].append(track)
    return groups


def _is_nearer(tracks: Likenesses, track: int, ruled: Likenesses, group: Likenesses) -> bool:
    """Whether a track is nearer the centre of the corrected ones than that of the rest of its group."""
    own = tracks.faces[track]
    theirs, rest = ruled.faces[0], group.faces[0] - own
    return bool(own @ theirs * np.linalg.norm(rest) > own @ rest * np.linalg.norm(theirs))
