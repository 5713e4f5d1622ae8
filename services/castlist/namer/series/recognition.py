"""Which remembered characters are in an episode, by their faces alone."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from castlist.namer.answers import Answer
from castlist.namer.first_pass import FirstPass
from castlist.namer.joint.evidence.recall import Recall
from castlist.namer.joint.weighing import weigh
from castlist.namer.series.memory import Memory
from castlist.namer.settings import NamingSettings


def recognised(first_pass: FirstPass, memory: Memory) -> list[str]:
    """The best match of each group that the text has not surely named, surest first."""
    if not memory.owners or not first_pass.evidence:
        return []
    answers, tracks, settings = first_pass.answers, first_pass.tracks, first_pass.settings
    limits = settings.memory
    groups = np.unique([answer.group for answer in answers], return_inverse=True)[1]
    rarity = np.log([memory.episodes / len(memory.roles[character]) for character, _ in memory.owners])
    odds = tracks.summed(groups).evidence(memory.faces, settings.faces) - limits.rarity * rarity
    odds[groups[[track for own in first_pass.sure.values() for track in own]]] = -np.inf
    best = odds.max(axis=1)
    found = []
    for group in np.argsort(-best, kind="stable")[: (best >= limits.recall).sum()]:
        row = int(odds[group].argmax())
        alone = tracks[np.flatnonzero(groups == group)].evidence(memory.faces[row : row + 1], settings.faces)
        if (alone >= limits.witness).sum() >= limits.witnesses:
            found.append(memory.owners[row][0])
    return list(dict.fromkeys(found))


def distinct(
    found: Sequence[str], scripted: Collection[str], memory: Memory, settings: NamingSettings
) -> list[str]:
    """Those that the text lacks. Of two ids with one face the first is kept, or they would split its vote."""
    kept = list(scripted)
    for character in found:
        own, others = (memory.faces[memory.rows_of(some)] for some in ([character], kept))
        if character not in kept and not (own.evidence(others, settings.faces) >= settings.sure_match).any():
            kept.append(character)
    return kept[len(scripted) :]


def named_with_memory(first_pass: FirstPass, columns: Mapping[str, str], memory: Memory) -> Sequence[Answer]:
    """Weigh everything again, with remembered faces. `columns` has the names to use, each with its id."""
    column_of = {character: name for name, character in columns.items()}
    rows = memory.rows_of(column_of)
    if not first_pass.evidence or not len(rows):
        return first_pass.answers
    recall = Recall(first_pass.tracks, memory.faces[rows], [column_of[memory.owners[row][0]] for row in rows])
    evidence = first_pass.evidence.recalling(recall)
    answers = weigh(evidence, first_pass.settings)
    odds = recall.odds(
        np.array([answer.group for answer in answers]), evidence.names, first_pass.settings.faces
    )
    return [
        replace(
            answer, remembered=bool(answer.name and odds[answer.group, evidence.names.index(answer.name)] > 0)
        )
        for answer in answers
    ]
