"""What the characters are called, once editors have renamed and merged them."""

from collections.abc import Iterable, Mapping
from itertools import count

from castlist_core.records.corrections import Correction
from castlist_core.records.text import AlignedText, CastMember


class Renamings:
    def __init__(self, corrections: Iterable[Correction]) -> None:
        self._into: dict[str, str] = {}
        self._names: dict[str, str] = {}
        for correction in sorted(corrections, key=lambda correction: correction.made_at):
            character = self.remaining(correction.character or "")
            if not correction.into:
                self._names[character] = correction.name or ""
            elif (into := self.remaining(correction.into)) != character:
                self._into[character] = into

    def remaining(self, character: str) -> str:
        """The id that is left after the merges."""
        while character in self._into:
            character = self._into[character]
        return character

    def cast(self, members: Mapping[str, CastMember]) -> dict[str, CastMember]:
        """By id, under names that all differ. Of two namesakes, the earlier keeps the plain name."""
        cast: dict[str, CastMember] = {}
        taken: set[str] = set()
        for character, member in members.items():
            if character not in self._into:
                plain = self._names.get(character, member.name)
                names = (f"{plain} ({number})" if number > 1 else plain for number in count(1))
                name = next(name for name in names if name.casefold() not in taken)
                taken.add(name.casefold())
                cast[character] = member.model_copy(update={"name": name})
        for character, member in members.items():
            merged = cast[remaining := self.remaining(character)]
            labels = dict.fromkeys((*merged.aliases, member.name, *member.aliases))
            cast[remaining] = merged.model_copy(
                update={"aliases": tuple(a for a in labels if a != merged.name)}
            )
        return cast


def relabelled(text: AlignedText, names: Mapping[str, str], cast: Iterable[CastMember]) -> AlignedText:
    """`names` has each label's new one."""

    def renamed(labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names.get(label, label) for label in labels))

    aliases = {alias: names.get(label, label) for alias, label in text.alignment.aliases.items()}
    return text.model_copy(
        update={
            "alignment": text.alignment.model_copy(update={"aliases": aliases}),
            "turns": tuple(
                turn.model_copy(update={"speakers": renamed(turn.speakers)}) for turn in text.turns
            ),
            "scenes": tuple(s.model_copy(update={"characters": renamed(s.characters)}) for s in text.scenes),
            "cast": tuple(cast),
        }
    )
