"""Which remembered characters are in an episode, by their faces alone."""

from collections.abc import Collection, Sequence

import numpy as np

from castlist.namer.answers import Answer
from castlist.namer.faces import Likenesses
from castlist.namer.memory import Memory
from castlist.namer.settings import NamingSettings


def recognised(
    answers: Sequence[Answer], tracks: Likenesses, memory: Memory, settings: NamingSettings
) -> list[str]:
    """The best match of each group that the text has not surely named, surest first."""
    if not memory.owners:
        return []
    limits = settings.memory
    groups = np.unique([answer.group for answer in answers], return_inverse=True)[1]
    named = [answer.name is not None and answer.confidence >= limits.learn for answer in answers]
    rarity = np.log([memory.episodes / len(memory.roles[character]) for character, _ in memory.owners])
    odds = tracks.summed(groups).evidence(memory.faces, settings.faces) - limits.rarity * rarity
    odds[groups[named]] = -np.inf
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
