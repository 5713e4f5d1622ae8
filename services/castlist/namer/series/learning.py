"""What an episode adds to the series' memory of one character."""

from castlist.namer.joint.evidence.likenesses import Likenesses
from castlist.namer.joint.evidence.scale import Scale
from castlist.namer.series.memory import Memory
from castlist_core.records.memory import RememberedFace, Role
from castlist_core.records.text import CastMember


def learned_role(
    character: str, member: CastMember, seen: Likenesses | None, memory: Memory, scale: Scale
) -> Role:
    """A face unlike the character's others gets a number of its own, and is never pooled with them."""
    if seen is None:
        return Role(**dict(member), character=character)
    odds, number = memory.odds(seen, scale).get(character, (0.0, 0))
    if odds < 0:
        number = 1 + max(own for owner, own in memory.owners if owner == character)
    face = RememberedFace(
        number=number, descriptor=seen.faces[0], weight=seen.weight[0], squares=seen.squares[0]
    )
    return Role(**dict(member), character=character, face=face)
