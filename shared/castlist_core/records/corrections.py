"""What editors have said about an episode. It holds no track's id, so it outlasts reprocessing."""

from enum import StrEnum

from pydantic import Field

from castlist_core.records.base import Record, Stored


class Action(StrEnum):
    NAME = "name"
    """These faces are this character."""
    NOT_THIS_PERSON = "not-this-person"
    NOT_A_FACE = "not-a-face"
    SPLIT = "split"
    """These faces are one person of their own, who has no name yet."""
    RENAME = "rename"
    """This character has another name, throughout the series."""
    MERGE = "merge"
    """This character is another one, throughout the series."""
    UNDO = "undo"
    """Only ever asked for. What is stored is the other correction's `undone_in`."""


class Place(Record):
    """Where a face is at one time."""

    time: float
    box: tuple[float, float, float, float]
    """x, y, width and height, as fractions of the displayed picture."""


class Anchors(Record):
    """Some faces, by where they are in a video."""

    places: tuple[Place, ...] = ()
    video_seconds: float = 0.0
    """A video of another length is another cut, in which the places mean nothing."""


class Correction(Record):
    id: str
    action: Action
    revision: int
    """The one that it made."""
    made_at: float
    """Seconds since the epoch. Of two episodes' renamings of a character, the later stands."""
    undone_in: int | None = None
    """A revision."""
    character: str | None = None
    """An id. For `name`, None where the name is new to the episode, and the namer is to find whose it is."""
    name: str | None = None
    """What the editor typed, or else what the character was called at the time."""
    into: str | None = None
    """For `merge`, the id of the character that remains."""


class AnchoredCorrection(Anchors, Correction):
    labels: dict[str, str] = Field(default_factory=dict)
    """For `character` and `into`, the name before any correction, by which each is found if its id changes.

    It is empty for a newcomer who was given a name that another had given up.
    """

    @property
    def label(self) -> str | None:
        """That of `character`, or else the new name."""
        return self.labels.get(self.character) if self.character else self.name


class Corrections(Stored):
    """All of an episode's, oldest first. Those that were undone stay, as its history."""

    corrections: tuple[AnchoredCorrection, ...] = ()

    @property
    def standing(self) -> list[AnchoredCorrection]:
        return [correction for correction in self.corrections if correction.undone_in is None]
