"""The `joint` method: from an episode's evidence to an answer for each track."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from castlist.namer.answers import Answer, answers_from
from castlist.namer.joint.evidence.episode import Evidence
from castlist.namer.joint.grouping import group_tracks
from castlist.namer.joint.model import Model, Probabilities
from castlist.namer.joint.trust import trust_in_text
from castlist.namer.settings import NamingSettings
from castlist_core.records.arrays import Flags

_SPOKE = 0.3  # of a line, for which a face is seen when it is said to have spoken it


def weigh(evidence: Evidence, settings: NamingSettings) -> list[Answer]:
    groups = group_tracks(evidence, settings.sure_match)
    found = Model(evidence, groups, settings.weights).probabilities(settings.weights)
    remembered = _remembered(evidence, found)
    names = found.names[:, :-1] * np.where(remembered, 1, trust_in_text(evidence, groups))
    answers = answers_from(names, evidence.names, found.people, evidence.rivals, settings.answer)
    for track, answer in enumerate(answers):
        if answer.name and remembered[track, evidence.names.index(answer.name)]:
            answers[track] = replace(answer, remembered=True)
    return _with_lines(answers, evidence, found)


def _remembered(evidence: Evidence, found: Probabilities) -> Flags:
    """(tracks, names) whether the person looks like a face that the series has for the name."""
    remembered = np.zeros((len(found.people), len(evidence.names)), bool)
    if recall := evidence.recall:
        people = np.unique(found.people, return_inverse=True)[1]
        for name, odds in zip(recall.names, recall.odds(people)[people].T, strict=True):
            remembered[:, evidence.names.index(name)] |= odds > 0
    return remembered


def _with_lines(answers: list[Answer], evidence: Evidence, found: Probabilities) -> list[Answer]:
    """Each named track's lines or, if it spoke none, the most similar track of its name that did."""
    heard, faces = evidence.heard, evidence.faces.tracks.faces
    spoken: defaultdict[int, list[int]] = defaultdict(list)
    for row in np.flatnonzero((heard.seen >= _SPOKE) & (found.spoke > 0)):
        if answers[track := int(heard.tracks[row])].name == evidence.names[heard.names[row]]:
            spoken[track].append(int(heard.turns[row]))
    for name in {answers[track].name for track in spoken}:
        tracks = [track for track, answer in enumerate(answers) if answer.name == name]
        speakers = [track for track in tracks if track in spoken]
        for track, likeness in zip(tracks, faces[tracks] @ faces[speakers].T, strict=True):
            match = None if track in spoken else speakers[likeness.argmax()]
            answers[track] = replace(answers[track], lines=tuple(spoken.get(track, ())), match=match)
    return answers
