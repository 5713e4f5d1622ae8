"""`names.json`: the result of one run. It changes only by gaining fields."""

from typing import Literal

from castlist_core.keys import RunKeys, slug
from castlist_core.records.base import Record, Span
from castlist_core.records.corrections import Correction
from castlist_core.records.runs import Episode, Meta, Run
from castlist_core.records.text import Alignment, CastMember, Scene, Turn
from castlist_core.settings import Method, Pack
from castlist_core.store import Store

Box = tuple[float, float, float, float, float]
"""Time in seconds, then x, y, width and height as fractions of the displayed picture."""


class Video(Record):
    name: str
    seconds: float
    width: int
    """Of the displayed picture, in square pixels."""
    height: int
    frame_rate: float
    timecode: str | None = None
    """The source's timecode at the first displayed frame."""


class Candidate(Record):
    name: str
    confidence: float


class Reasons(Record):
    """Why a track has its name."""

    turns: tuple[int, ...] = ()
    """The lines that it was seen to speak, as indices into `turns`."""
    matches: str | None = None
    """If there are none: the most similar track that was seen to speak one."""
    exemplar: str | None = None
    """By the papers' methods: the name of which it is an exemplar. The track's own name may differ."""
    remembered: bool = False
    """Its face matches what the series remembers of the character."""
    correction: str | None = None
    """The id of the correction that decided it."""
    spread: bool = False
    """That correction was made on other tracks, which this one matches."""


class NamedTrack(Span):
    """One face, followed through one shot."""

    id: str
    name: str | None
    """None for someone who is none of the known characters, or where the evidence is too weak."""
    confidence: float
    """The probability that the answer, a name or None, is right."""
    evidence: Reasons = Reasons()
    runners_up: tuple[Candidate, ...] = ()
    """The other names that it may have, likeliest first."""
    unknown: str | None = None
    """For a track with no name, a label that the same person's other tracks share."""
    speaking: tuple[tuple[float, float], ...]
    boxes: tuple[Box, ...]
    thumbnail: str
    """The store's key for a JPEG of the face."""


class Character(CastMember):
    """Someone who speaks in the episode, or is seen in it."""

    id: str | None = None
    """The same throughout the series, and after a rename. A result that lacks it has `character_id`'s."""
    screen_seconds: float
    speaking_seconds: float
    """The length of the character's turns, on screen or off."""
    tracks: int


class Result(Episode):
    version: Literal[1] = 1
    status: Literal["complete", "partial"]
    missing: tuple[Span, ...]
    """The times that could not be analysed."""
    revision: int
    meta: Meta
    pack: Pack
    method: Method = Method.JOINT
    notes: tuple[str, ...]
    """What a reader should know before trusting the result, as plain sentences."""
    video: Video
    characters: tuple[Character, ...]
    """Most seen first."""
    shots: tuple[Span, ...]
    scenes: tuple[Scene, ...]
    alignment: Alignment
    turns: tuple[Turn, ...]
    tracks: tuple[NamedTrack, ...]
    """In order of their start."""
    corrections: tuple[Correction, ...] = ()
    """Those that stand, oldest first."""
    memory: int | None = None
    """The number of the newest share in the series' memory, when the episode was named."""

    @property
    def character_ids(self) -> dict[str, str]:
        """By name."""
        return {own.name: own.id or character_id(self, own.name) for own in self.characters}


def character_id(episode: Episode, name: str) -> str:
    """That of the first character of this name in a series. An episode in none shares no characters."""
    return slug(name.casefold(), episode.path if episode.series is None else episode.series)


def result_of(store: Store, run: Run) -> Result:
    """Raises MissingObject if the run has none."""
    return Result.model_validate_json(store.get(RunKeys.of(run).result))
