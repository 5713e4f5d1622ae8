"""Applying the editors' matched, and carrying each to the tracks that match."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from castlist.namer.answers import Answer
from castlist.namer.joint.evidence.episode import Evidence
from castlist.namer.joint.evidence.likenesses import Likenesses
from castlist.namer.joint.evidence.scale import Faces
from castlist.namer.settings import NamingSettings
from castlist_core.records.corrections import Action, Correction


@dataclass(frozen=True)
class AppliedCorrection:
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
    answers: Sequence[Answer],
    applied: Sequence[AppliedCorrection],
    evidence: Evidence | None,
    settings: NamingSettings,
) -> list[Answer]:
    """Names are ids here. Without `evidence`, as by the papers' methods, nothing spreads."""
    new = list(answers)
    first_group = max((answer.group for answer in answers), default=0) + 1
    corrected_tracks = {track for edit in applied for track in edit.tracks}
    for group, edit in enumerate(applied, first_group):
        for track in edit.tracks:
            lines = answers[track].lines if answers[track].name == edit.name else ()
            new[track] = Answer(edit.name, 1.0, (), group, lines, correction=edit.correction.id)
    if not evidence or not applied:
        return new
    rivals = evidence.rivals
    followers = _followers(answers, applied, corrected_tracks, evidence.faces, settings)
    for *_, track, number in sorted(followers, reverse=True):
        model = new[applied[number].tracks[0]]
        beside = (new[other] for other in rivals[track] if new[other].correction)
        if not new[track].correction and not any(_is_one_person(model, other) for other in beside):
            new[track] = replace(model, confidence=settings.spread.confidence, lines=(), spread=True)
    for track, answer in enumerate(new):  # two faces of one frame never share a name
        taken = {new[other].name for other in rivals[track] if new[other].correction}
        if answer.name and not answer.correction and answer.name in taken:
            new[track] = Answer(None, 0.5, answer.runners_up, first_group + len(applied) + answer.group)
    return new


def _is_one_person(a: Answer, b: Answer) -> bool:
    return a.group == b.group or (a.name is not None and a.name == b.name)


def _followers(
    answers: Sequence[Answer],
    applied: Sequence[AppliedCorrection],
    corrected_tracks: set[int],
    episode: Faces,
    settings: NamingSettings,
) -> Iterator[tuple[bool, float, int, int]]:
    """Whether a edit gives a name, the evidence, a track that may follow it, and the edit's number.

    The greatest wins, since who someone is says more than who they are not.
    """
    limits, tracks, scale = settings.spread, episode.tracks, episode.scale
    faces = Likenesses.joined([tracks.pooled(edit.tracks) for edit in applied])
    for members in _groups(answers, corrected_tracks).values():
        own, whole = tracks[np.array(members)], tracks.pooled(members)
        together, alone = scale.evidence(whole, faces)[0], scale.evidence(own, faces)
        support = sum(1 + len(answers[track].lines) for track in members if answers[track].name)
        for number in np.flatnonzero(np.maximum(together, alone.max(axis=0)) >= limits.odds).tolist():
            edit, face = applied[number], faces[number : number + 1]
            whole_follows = together[number] >= limits.odds and support <= limits.support * len(edit.tracks)
            for track, odds in zip(members, alone[:, number].tolist(), strict=True):
                if not edit.may_change(answers[track]):
                    continue
                if whole_follows:
                    yield bool(edit.name), float(together[number]), track, number
                elif odds >= limits.odds and _is_nearer(tracks, track, face, whole):
                    yield bool(edit.name), odds, track, number


def _groups(answers: Sequence[Answer], corrected_tracks: set[int]) -> Mapping[int, list[int]]:
    groups = defaultdict(list)
    for track, answer in enumerate(answers):
        if track not in corrected_tracks:
            groups[answer.group].append(track)
    return groups


def _is_nearer(tracks: Likenesses, track: int, corrected_tracks: Likenesses, group: Likenesses) -> bool:
    """Whether a track is nearer the centre of the corrected ones than that of the rest of its group."""
    own = tracks.faces[track]
    theirs, rest = corrected_tracks.faces[0], group.faces[0] - own
    return bool(own @ theirs * np.linalg.norm(rest) > own @ rest * np.linalg.norm(theirs))
