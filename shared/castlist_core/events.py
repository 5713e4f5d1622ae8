"""The events that the services exchange. They carry keys into the store, never pixels or descriptors."""

import zlib
from enum import StrEnum
from typing import ClassVar, Literal

from pydantic import ConfigDict, Field

from castlist_core.errors import UnreadableRecord
from castlist_core.records.base import Record, pack, unpack_map, validate
from castlist_core.records.runs import Episode, Failure, Id, Meta, Run, Segment, Text
from castlist_core.settings import Method, Pack, Priority, Service


class Topic(StrEnum):
    SUBMISSIONS = "submissions"
    RUNS = "runs"
    SEGMENTS = "segments"
    TRACKS = "tracks"
    FACES = "faces"
    PROGRESS = "progress"
    NAMES = "names"
    DEAD_LETTERS = "dead-letters"
    RUNS_BACKFILL = "runs-backfill"
    SEGMENTS_BACKFILL = "segments-backfill"
    TRACKS_BACKFILL = "tracks-backfill"
    FACES_BACKFILL = "faces-backfill"
    PROGRESS_BACKFILL = "progress-backfill"

    def at(self, priority: Priority) -> "Topic":
        """The topic that takes this one's events at a priority: its twin, or else itself."""
        return _BACKFILL_TWINS.get(self, self) if priority is Priority.BACKFILL else self


# Submissions have no twin, since their order decides which of an episode's revisions stands.
_BACKFILL_TWINS = {
    Topic.RUNS: Topic.RUNS_BACKFILL,
    Topic.SEGMENTS: Topic.SEGMENTS_BACKFILL,
    Topic.TRACKS: Topic.TRACKS_BACKFILL,
    Topic.FACES: Topic.FACES_BACKFILL,
    Topic.PROGRESS: Topic.PROGRESS_BACKFILL,
}


class Event(Record):
    topic: ClassVar[Topic]
    type: str
    v: Literal[1] = 1

    @property
    def key(self) -> str:
        """Events of one topic and key are handled one at a time, in order."""
        raise NotImplementedError

    @property
    def destination(self) -> Topic:
        """Its kind's topic, or that one's twin for backfill."""
        return self.topic

    @property
    def lane(self) -> int:
        """Decides the partition."""
        return zlib.crc32(self.key.encode())

    @property
    def subject(self) -> dict[str, str | int]:
        """What the event is about, for logs."""
        return {"event": self.type}

    def packed(self) -> bytes | None:
        """The message's value."""
        return pack(self)


class Upload(Record):
    """A file under the store's inputs prefix."""

    key: str = Field(max_length=1024)
    name: str | None = Field(default=None, max_length=1024)
    """What to call the file in messages and results. By default, the last part of the key."""


class EpisodeSubmitted(Episode, Event):
    """Asks for an episode to be named."""

    model_config = ConfigDict(use_attribute_docstrings=True)
    topic = Topic.SUBMISSIONS
    type: Literal["episode.submitted"] = "episode.submitted"
    submission: Id
    """The producer's own id for this request. Repeating it adds nothing."""
    video: Upload
    subtitles: Upload | None = None
    script: Upload | None = None
    cast: Upload | None = None
    """A table of names, aliases, actors and external ids."""
    language: str | None = Field(default=None, max_length=35)
    """Chooses among the video's sound and subtitle tracks: `en`, `eng`, `pt-BR`."""
    fps: float | None = Field(default=None, gt=0, le=1000)
    """For subtitles that count frames. By default, the video's."""
    pack: Pack | None = None
    """By default, the gateway's."""
    method: Method = Method.JOINT
    landmarks: Upload | None = None
    """A file of `castlist train-landmarks`, for the methods of the two papers."""
    min_confidence: float = Field(default=0, ge=0, le=1)
    """A name with less is withheld."""
    portrait_of: Id | None = None
    """Makes `video` a photograph of this character, for the series to remember. It publishes no names."""
    meta: Meta = Field(default_factory=dict)
    """Comes back in every result and event."""
    notes: tuple[Text, ...] = Field(default=(), max_length=16)
    """Sentences for the result's `notes`."""
    priority: Priority = Priority.NORMAL
    """`backfill` gives way to every `normal` run. The result is the same."""

    @property
    def key(self) -> str:
        return self.path

    @property
    def subject(self) -> dict[str, str | int]:
        return {"event": self.type, "episode": self.path, "submission": self.submission}


class RunEvent(Event):
    run: Run

    @property
    def key(self) -> str:
        return self.run.path

    @property
    def destination(self) -> Topic:
        return self.topic.at(self.run.priority)

    @property
    def subject(self) -> dict[str, str | int]:
        return {"event": self.type, "run": self.run.id}


class SegmentEvent(RunEvent):
    """Work on one segment. Consecutive segments take consecutive partitions, and so spread evenly."""

    segment: Segment

    @property
    def key(self) -> str:
        return f"{self.run.path}/{self.segment.index}"

    @property
    def lane(self) -> int:
        return zlib.crc32(self.run.path.encode()) + self.segment.index

    @property
    def subject(self) -> dict[str, str | int]:
        return {**super().subject, "segment": self.segment.index}


class RunStarted(RunEvent):
    topic = Topic.RUNS
    type: Literal["run.started"] = "run.started"


class SegmentCut(SegmentEvent):
    topic = Topic.SEGMENTS
    type: Literal["segment.cut"] = "segment.cut"
    expected_seconds: float | None = None
    """The video's length by its container, for showing progress."""


class FacesTracked(SegmentEvent):
    topic = Topic.TRACKS
    type: Literal["faces.tracked"] = "faces.tracked"


class FacesDescribed(SegmentEvent):
    topic = Topic.FACES
    type: Literal["faces.described"] = "faces.described"


class SpeechDetected(RunEvent):
    topic = Topic.PROGRESS
    type: Literal["speech.detected"] = "speech.detected"
    segment: Segment


class VideoScanned(RunEvent):
    topic = Topic.PROGRESS
    type: Literal["video.scanned"] = "video.scanned"
    segments: int


class TextAligned(RunEvent):
    topic = Topic.PROGRESS
    type: Literal["text.aligned"] = "text.aligned"


class EpisodeRevised(RunEvent):
    """A revision that needs only the namer."""

    topic = Topic.PROGRESS
    type: Literal["episode.revised"] = "episode.revised"

    @property
    def destination(self) -> Topic:
        """An editor or an erasure is waiting, whatever the run's priority."""
        return self.topic


class StageFailed(RunEvent):
    topic = Topic.PROGRESS
    type: Literal["stage.failed"] = "stage.failed"
    failure: Failure


class DeadLetter(Event):
    """An event that a service could not handle."""

    topic = Topic.DEAD_LETTERS
    type: Literal["dead.letter"] = "dead.letter"
    service: Service
    reason: str
    source: Topic
    original: bytes

    @property
    def key(self) -> str:
        return self.service


_KINDS: dict[str, type[Event]] = {
    kind.model_fields["type"].default: kind
    for kind in (
        EpisodeSubmitted,
        RunStarted,
        SegmentCut,
        FacesTracked,
        FacesDescribed,
        SpeechDetected,
        VideoScanned,
        TextAligned,
        EpisodeRevised,
        StageFailed,
        DeadLetter,
    )
}


def read_event(packed: bytes | None) -> Event:
    """Raises UnreadableRecord, with the reason, for anything but a valid event of a known version."""
    fields = unpack_map(packed or b"")
    name = fields.get("type")
    if not isinstance(name, str) or name not in _KINDS:
        raise UnreadableRecord(f"unknown event type {name!r:.80}")
    if fields.get("v") != 1:
        raise UnreadableRecord(f"unknown version {fields.get('v')!r:.80} of {name}")
    return validate(fields, _KINDS[name])
