"""Which of the series' characters each of an episode's labels is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from castlist.namer.joint.evidence.likenesses import Likenesses
from castlist.namer.joint.evidence.scale import Scale
from castlist.namer.series.memory import Memory
from castlist.namer.settings import MemorySettings
from castlist_core.keys import slug
from castlist_core.records.runs import Episode
from castlist_core.records.text import CastMember
from castlist_core.results.result import character_id


@dataclass(frozen=True)
class Labelled:
    """A name that the episode's text or an editor gave."""

    member: CastMember
    face: Likenesses | None
    """Pooled over the tracks that surely have it."""
    typed: bool = False
    """By an editor, who means the series' character of that name unless the face is plainly another.

    They never mean one of another name, however alike: that may be the mistake that they are putting right.
    """
    confirmed: bool = False
    """An editor has given it to some face."""


def disputes(
    parts: Sequence[Labelled], memory: Memory, scale: Scale, limits: MemorySettings
) -> dict[str, str]:
    """Both ways, each pair of labels of which the series knows one's face by the other."""
    found: dict[str, str] = {}
    open_to_doubt = [part for part in parts if not part.confirmed]
    known_as = {own: part.member.name for part in open_to_doubt for own in memory.called(part.member.name)}
    for part in open_to_doubt:
        odds = memory.odds(part.face, scale)
        best = max(odds, key=odds.__getitem__, default="")
        is_own = best in memory.called(part.member.name)
        if best in known_as and not is_own and odds[best][0] >= limits.recall:
            found |= {part.member.name: known_as[best], known_as[best]: part.member.name}
    return found


def identify(
    parts: Sequence[Labelled],
    episode: Episode,
    memory: Memory,
    present: Sequence[str],
    scale: Scale,
    limits: MemorySettings,
) -> dict[str, str]:
    """Each part's id, by its name. No two share one. `present` are remembered characters that are seen."""
    claims = [
        (strength, part.member.name, character)
        for part in parts
        for strength, character in _claims(part, memory, present, scale, limits)
    ]
    ids: dict[str, str] = {}
    for _, name, character in sorted(claims, reverse=True):
        if name not in ids and character not in ids.values():
            ids[name] = character
    for name in (part.member.name for part in parts if part.member.name not in ids):
        ids[name] = next(
            new for new in _new_ids(episode, name) if new not in memory.roles and new not in ids.values()
        )
    return ids


def _claims(
    part: Labelled, memory: Memory, present: Sequence[str], scale: Scale, limits: MemorySettings
) -> Iterator[tuple[tuple[int, float], str]]:
    """The characters that a part may be, each with the rank of its reason and then the face evidence."""
    name = part.member.name
    odds: Mapping[str, float] = {own: best for own, (best, _) in memory.odds(part.face, scale).items()}
    namesakes = memory.called(name)
    for character in namesakes if part.member.listed else memory.called(name, listed=True):
        yield (3, odds.get(character, 0) + len(memory.roles[character]) / 1000), character
    before = next((role for role in memory.own if role.name == name), None)  # reprocessing keeps an id
    if before and odds.get(before.character, 0) > limits.contradiction:
        yield (2 if before.face else 0, 0), before.character
    for character, evidence in odds.items():
        if character in namesakes and evidence >= (limits.contradiction if part.typed else limits.same_label):
            yield (1, evidence + limits.other_label), character
        elif evidence >= limits.other_label and _may_go_by_another_name(part, character, memory):
            yield (1, evidence), character
    for character in namesakes:
        if (part.face is None and character in present) or (part.typed and character not in odds):
            yield (1, 0), character


def _may_go_by_another_name(part: Labelled, character: str, memory: Memory) -> bool:
    return not (memory.usual_role(character).listed if part.member.listed else part.typed)


def _new_ids(episode: Episode, name: str) -> Iterator[str]:
    yield character_id(episode, name)
    yield from (slug(name, f"{episode.path}/{number}") for number in count())
