"""What a user asks for, and the run that answers it."""

from enum import StrEnum
from typing import Annotated
from urllib.parse import quote

from pydantic import Field, StringConstraints

from castlist_core.methods import RECIPES, Recipe
from castlist_core.records.base import Record, Span, Stored
from castlist_core.settings import Method, Pack, Priority, Service

Id = Annotated[str, StringConstraints(min_length=1, max_length=256)]
Text = Annotated[str, StringConstraints(max_length=1024)]
Meta = Annotated[dict[Id, Text], Field(max_length=64)]


class Episode(Record):
    """An episode, by the user's own ids."""

    series: Id | None = None
    episode: Id

    @property
    def path(self) -> str:
        """Both ids as one string, percent-encoded so that the slash between them is the only one."""
        return f"{quote(self.series or '', safe='')}/{quote(self.episode, safe='')}"


class Input(Record):
    """One of the user's files, in the store."""

    key: str
    name: str
    """What the user calls the file. Messages use it, and its suffix hints at the format."""
    identity: str
    """Changes whenever the content does."""


class Inputs(Record):
    """All that decides a run's result."""

    video: Input
    subtitles: Input | None = None
    script: Input | None = None
    cast: Input | None = None
    language: str | None = None
    fps: float | None = None
    pack: Pack
    method: Method = Method.JOINT
    landmarks: Input | None = None
    min_confidence: float = 0.0
    portrait_of: str | None = None
    picture: str
    """Names the picture stages' work: a hash of the video's identity, the language, settings and models."""
    meta: Meta = Field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def recipe(self) -> Recipe:
        return RECIPES[self.method]


class Run(Episode, Stored):
    """One numbered entry of an episode's log, and the work that it starts."""

    revision: int
    submission: Id
    inputs: Inputs
    corrections: str | None = None
    """The key of the episode's Corrections, as they stand in this revision."""
    base: int | None = None
    """If it only names the episode anew: the revision that did the rest of the work."""
    priority: Priority = Priority.NORMAL

    @property
    def id(self) -> str:
        return f"{self.path}/{self.revision}"


class Decision(StrEnum):
    NAMING = "naming"
    """The namer has begun, and the run can no longer be stopped."""
    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"
    """No newer run has a use for its work."""


class StoredDecision(Stored):
    """Created only if absent, so that of a namer and a cancellation exactly one has its way."""

    fate: Decision


class Segment(Span):
    """The unit of picture work: whole shots, or a piece of a long one."""

    index: int


class Failure(Stored):
    """Why a stage gave up on a run, or on one segment of it."""

    service: Service
    reason: str
    refused: bool = False
    """The input is at fault, and `reason` names the file."""
    segment: Segment | None = None


class Receipt(Stored):
    """What became of a submission: a revision, or a refusal."""

    revision: int | None = None
    refusal: str | None = None
