"""What an editor asks for."""

import unicodedata
import uuid
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from castlist_core.records.base import Asked
from castlist_core.records.corrections import Action
from castlist_core.records.runs import Episode, Id

# The sets of fields that each operation takes. `faces` is tracks, groups or both.
_FORMS = {
    Action.NAME: [{"faces", "name"}],
    Action.NOT_THIS_PERSON: [{"faces"}],
    Action.NOT_A_FACE: [{"faces"}],
    Action.SPLIT: [{"faces"}],
    Action.RENAME: [{"character", "name"}],
    Action.MERGE: [{"character", "into"}, {"faces"}],
    Action.UNDO: [{"correction"}],
}


def _tidied(name: str) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not tidy or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in tidy):
        raise ValueError("a name is not blank, and has no control character")
    return tidy


Name = Annotated[Id, AfterValidator(_tidied)]


class Edit(Episode, Asked):
    """One correction, or the undoing of one. An unknown field is refused, since it is most likely a slip."""

    id: Id = Field(default_factory=lambda: uuid.uuid4().hex)
    """Your own id for this request, which makes it safe to repeat. It becomes the correction's."""
    revision: int = Field(ge=1, le=10**9)
    """Of the result that the editor is looking at."""
    action: Action
    tracks: tuple[Id, ...] = ()
    """Their ids in that result."""
    groups: tuple[Id, ...] = Field(default=(), max_length=1000)
    """Labels such as `unknown-3`, each standing for all its tracks."""
    character: Id | None = None
    """The one to rename or merge, by name or id."""
    name: Name | None = None
    """Renaming a character to another's name merges the two."""
    into: Id | None = None
    """The character that remains after a merge, by name or id. It may be of another episode of the series."""
    correction: Id | None = None
    """The id of the one to undo."""

    @model_validator(mode="after")
    def _has_its_fields(self) -> Self:
        given = {field for field in ("character", "name", "into", "correction") if getattr(self, field)}
        if given | ({"faces"} if self.tracks or self.groups else set()) not in _FORMS[self.action]:
            forms = ", or ".join(" and ".join(sorted(form)) for form in _FORMS[self.action])
            raise ValueError(f"`{self.action}` takes {forms}".replace("faces", "tracks or groups"))
        return self
