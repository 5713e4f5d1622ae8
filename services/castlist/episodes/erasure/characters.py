"""Which ids and labels are one character, by all that a series or a lone episode knows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from castlist_core.errors import RefusedInput
from castlist_core.records.corrections import Correction
from castlist_core.records.erasures import ErasedCharacter
from castlist_core.records.memory import Share
from castlist_core.results.result import Result


def character_to_erase(
    wanted: str, shares: Iterable[Share], results: Iterable[Result], erased: Collection[ErasedCharacter]
) -> ErasedCharacter:
    """By an id, or by any name that it has had, in any case. Raises RefusedInput unless there is just one.

    Those already erased count, so that repeating a request never passes on to a namesake.
    """
    labels: defaultdict[str, set[str]] = defaultdict(set)
    corrections: list[Correction] = []
    for share in shares:
        corrections += share.renamings
        for role in share.roles:
            labels[role.character] |= {role.name, *role.aliases}
    for result in results:
        corrections += result.corrections
        ids = result.character_ids
        for own in result.characters:
            labels[ids[own.name]] |= {own.name, *own.aliases}
    for correction in corrections:
        if correction.character and correction.name:
            labels[correction.into or correction.character].add(correction.name)
    merges = [{own.character, own.into} for own in corrections if own.character and own.into]
    gone = {character for marker in erased for character in marker.ids}
    living = [
        ErasedCharacter(
            ids=tuple(sorted(ids)),
            labels=tuple(sorted(set().union(*(labels.get(own, ()) for own in ids)))),
            spared=tuple(sorted(labels.keys() - ids - gone)),
        )
        for ids in _joined(labels.keys() - gone, merges)
        if _is_wanted(wanted, ids, (label for own in ids for label in labels.get(own, ())))
    ]
    found = [*(own for own in erased if _is_wanted(wanted, own.ids, own.labels)), *living]
    if not found:
        raise RefusedInput("character", f"nobody has the name or id {wanted!r}")
    if len(found) > 1:
        choices = ", ".join(own.ids[0] + (" (erased)" if own in erased else "") for own in found)
        raise RefusedInput("character", f"{len(found)} are called {wanted!r}, so give an id: {choices}")
    return found[0]


def _is_wanted(wanted: str, ids: Collection[str], labels: Iterable[str]) -> bool:
    return wanted in ids or wanted.casefold() in map(str.casefold, labels)


def _joined(characters: Iterable[str], merges: Sequence[set[str]]) -> Iterator[set[str]]:
    """Each set of ids that merges have made one."""
    left = set(characters)
    while left:
        ids = {min(left)}
        while more := set().union(*(pair for pair in merges if pair & ids)) - ids:
            ids |= more
        left -= ids
        yield ids
