"""What a user asks for, and the run that answers it."""

from enum import StrEnum
from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import Field, StringConstraints, model_validator

from castlist_core.languages import language_code
from castlist_core.methods import RECIPES, Recipe
from castlist_core.records import migrations
from castlist_core.records.base import Documented, Record, Span, Stored
from castlist_core.settings import Method, Pack, Priority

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


class RunOptions(Documented):
    """What a user may choose for an episode, other than its files."""

    language: str | None = Field(default=None, max_length=35)
    """Chooses among the video's sound and subtitle tracks: `en`, `eng`, `pt-BR`."""
    fps: float | None = Field(default=None, gt=0, le=1000)
    """For subtitles that count frames. By default, the video's."""
    method: Method = Method.JOINT
    min_confidence: float = Field(default=0, ge=0, le=1)
    """A name with less is withheld."""
    portrait_of: Id | None = None
    """Makes `video` a photograph of this character, for the series to remember. It publishes no names."""
    meta: Meta = Field(default_factory=dict)
    """Comes back in every result and event."""
    notes: tuple[Text, ...] = Field(default=(), max_length=16)
    """Sentences for the result's `notes`."""


class Step(Record):
    """One picture stage's part of a run."""

    service: str
    product: str
    """What it stores for each segment."""
    version: int
    key: str
    """Names its work. Runs in which it and the steps before it are the same share that work."""
    final: bool
    """No step follows it, so a segment is done once every such step has stored its product."""


class Inputs(RunOptions):
    """All that decides a run's result."""

    video: Input
    subtitles: Input | None = None
    script: Input | None = None
    cast: Input | None = None
    landmarks: Input | None = None
    pack: Pack
    face_model: str
    """Names the model that describes faces. Descriptors of two models never meet."""
    steps: tuple[Step, ...]
    """In the order of the flow. The first reads the video."""
    picture: str
    """Names the work of all the steps together."""

    _from_version_1 = model_validator(mode="before")(migrations.with_steps)

    @property
    def recipe(self) -> Recipe:
        return RECIPES[self.method]

    @property
    def sound_language(self) -> str | None:
        """To the picture stages, `en` and `eng` are the same."""
        return language_code(self.language)

    @property
    def landmark_finder(self) -> str | None:
        return self.landmarks.identity if self.landmarks else None

    @property
    def is_portrait(self) -> bool:
        return self.portrait_of is not None


class Run(Episode, Stored):
    """One numbered entry of an episode's log, and the work that it starts."""

    v: Literal[1, 2] = 2  # type: ignore[assignment]
    revision: int
    submission: Id
    """The id of the request that made it. Runs with a `base` and runs without have separate spaces of ids."""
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
    """Whether a run goes on to be named."""

    NAMING = "naming"
    """The namer has begun, and the run can no longer be stopped."""
    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"
    """No newer run has a use for its work."""


class StoredDecision(Stored):
    """Created only if absent, so that of a namer and a cancellation exactly one has its way."""

    fate: Decision
    """Released versions store it under this name."""


class Segment(Span):
    """The unit of picture work: whole shots, or a piece of a long one."""

    index: int


class Failure(Stored):
    """Why a stage gave up on a run, or on one segment of it."""

    service: str
    reason: str
    refused: bool = False
    """The input is at fault, and `reason` names the file."""
    segment: Segment | None = None


class Receipt(Stored):
    """What became of a submission: a revision, or a refusal."""

    revision: int | None = None
    refusal: str | None = None
