"""What a series' other episodes know of its characters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from castlist.namer.joint.evidence.likenesses import Likenesses
from castlist.namer.joint.evidence.scale import Scale
from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.corrections import Correction
from castlist_core.records.memory import Role, Share
from castlist_core.spelling import label_key


class Memory:
    """Characters are given by id. An episode's own share is kept apart, so that it never feeds on itself."""

    def __init__(self, shares: Iterable[Share], episode: str, face_model: str) -> None:
        self.own: Sequence[Role] = ()
        self.episodes = 0
        self.renamings: list[Correction] = []
        self.roles: defaultdict[str, list[Role]] = defaultdict(list)
        self._seen: list[Role] = []
        for share in shares:
            if share.episode == episode:
                self.own = share.roles
                continue
            self.episodes += bool(share.roles)
            self.renamings += share.renamings
            for role in share.roles:
                self.roles[role.character].append(role)
            if share.face_model == face_model:
                self._seen += (role for role in share.roles if role.face)
        self.owners = sorted({(role.character, role.face.number) for role in self._seen if role.face})
        """For each of `faces`, the character and the face's number."""

    @cached_property
    def faces(self) -> Likenesses:
        """Each pooled over the episodes that have it. There must be at least one."""
        faces = [(role.character, role.face) for role in self._seen if role.face]
        rows = {owner: row for row, owner in enumerate(self.owners)}
        return Likenesses(
            np.array([face.descriptor for _, face in faces]),
            np.array([face.weight for _, face in faces]),
            np.array([face.squares for _, face in faces]),
        ).summed(np.array([rows[character, face.number] for character, face in faces]))

    def rows_of(self, characters: Collection[str]) -> Integers:
        """Their faces, among `faces`."""
        return np.flatnonzero([character in characters for character, _ in self.owners])

    def odds(self, face: Likenesses | None, scale: Scale) -> dict[str, tuple[float, int]]:
        """For each character that has been seen: the evidence for its best face, and that face's number."""
        if face is None or not self.owners:
            return {}
        odds: Floats = scale.evidence(face, self.faces)[0]
        return {self.owners[row][0]: (float(odds[row]), self.owners[row][1]) for row in odds.argsort()}

    def called(self, label: str, *, listed: bool = False) -> list[str]:
        """The characters that have gone by a label, or that a cast file gave it. The most seen is first."""
        found = (self._by_listed_label if listed else self._by_label).get(label_key(label), set())
        return sorted(found, key=lambda character: (-len(self.roles[character]), character))

    def usual_role(self, character: str) -> Role:
        """One with the name that a cast file gave, or else the most frequent."""
        roles = self.roles[character]
        uses = Counter(role.name for role in roles)
        return max(roles, key=lambda role: (role.listed, uses[role.name]))

    @cached_property
    def _by_label(self) -> dict[str, set[str]]:
        return self._index(role for roles in self.roles.values() for role in roles)

    @cached_property
    def _by_listed_label(self) -> dict[str, set[str]]:
        return self._index(role for roles in self.roles.values() for role in roles if role.listed)

    def _index(self, roles: Iterable[Role]) -> dict[str, set[str]]:
        labels = {(label, role.character) for role in roles for label in (role.name, *role.aliases)}
        indexed = {character for _, character in labels}
        labels |= {
            (c.name, c.character) for c in self.renamings if c.name and c.character and c.character in indexed
        }
        index = defaultdict(set)
        for label, character in labels:
            index[label_key(label)].add(character)
        return index
