"""Which remembered characters are in an episode, by their faces alone."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from castlist.namer.answers import Answer
from castlist.namer.first_pass import FirstPass
from castlist.namer.joint.evidence.recall import Recall
from castlist.namer.joint.evidence.scale import Scale
from castlist.namer.joint.weighing import weigh
from castlist.namer.series.memory import Memory


def recognised(first_pass: FirstPass, sure: Mapping[str, list[int]], memory: Memory) -> list[str]:
    """The best match of each group that the text has not surely named, surest first."""
    if not memory.owners or not first_pass.evidence:
        return []
    answers, tracks, scale = first_pass.answers, first_pass.faces.tracks, first_pass.scale
    limits = first_pass.settings.memory
    groups = np.unique([answer.group for answer in answers], return_inverse=True)[1]
    rarity = np.log([memory.episodes / len(memory.roles[character]) for character, _ in memory.owners])
    odds = scale.evidence(tracks.summed(groups), memory.faces) - limits.rarity * rarity
    odds[groups[[track for own in sure.values() for track in own]]] = -np.inf
    best = odds.max(axis=1)
    found = []
    for group in np.argsort(-best, kind="stable")[: (best >= limits.recall).sum()]:
        row = int(odds[group].argmax())
        alone = scale.evidence(tracks[np.flatnonzero(groups == group)], memory.faces[row : row + 1])
        if (alone >= limits.witness).sum() >= limits.witnesses:
            found.append(memory.owners[row][0])
    return list(dict.fromkeys(found))


def distinct(
    found: Sequence[str], scripted: Collection[str], memory: Memory, scale: Scale, sure: float
) -> list[str]:
    """Those that the text lacks. Of two ids with one face the first is kept, or they would split its vote."""
    kept = list(scripted)
    for character in found:
        own, others = (memory.faces[memory.rows_of(some)] for some in ([character], kept))
        if character not in kept and not (scale.evidence(own, others) >= sure).any():
            kept.append(character)
    return kept[len(scripted) :]


def named_with_memory(first_pass: FirstPass, columns: Mapping[str, str], memory: Memory) -> Sequence[Answer]:
    """Weigh everything again, with remembered faces. `columns` has the names to use, each with its id."""
    column_of = {character: name for name, character in columns.items()}
    rows = memory.rows_of(column_of)
    if not first_pass.evidence or not len(rows):
        return first_pass.answers
    recall = Recall(first_pass.faces, memory.faces[rows], [column_of[memory.owners[row][0]] for row in rows])
    return weigh(first_pass.evidence.recalling(recall), first_pass.settings)
