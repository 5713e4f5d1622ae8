"""What a series remembers: one share for each episode."""

from typing import Literal

from pydantic import model_validator

from castlist_core.records import migrations
from castlist_core.records.arrays import Floats
from castlist_core.records.base import Record, Stored
from castlist_core.records.corrections import Action, Correction
from castlist_core.records.text import CastMember


class RememberedFace(Record):
    """Sums over the tracks in which a character was surely seen, as in the namer's Likenesses."""

    number: int
    """Among the character's faces in the series. A recast part has two."""
    descriptor: Floats
    """(dimensions,)"""
    weight: float
    squares: float


class Role(CastMember):
    """A character in one episode, under the name that its text or an editor gave."""

    character: str
    """The series-wide id."""
    face: RememberedFace | None = None


class Share(Stored):
    """It holds only names that came from the episode's own text, or from a person."""

    v: Literal[1, 2] = 2  # type: ignore[assignment]
    episode: str
    revision: int
    face_model: str
    """That which described the faces."""
    roles: tuple[Role, ...] = ()
    renamings: tuple[Correction, ...] = ()
    """The standing corrections that hold for the whole series."""

    _from_pack = model_validator(mode="before")(migrations.with_face_model)

    @property
    def names(self) -> list[tuple[str, str]]:
        """Characters' ids, with each name that the episode has had for them."""
        renamed = [(c.character, c.name) for c in self.renamings if c.action is Action.RENAME]
        given = [(role.character, role.name) for role in self.roles]
        return [(character, name) for character, name in (*given, *renamed) if character and name]
