"""The events that the services exchange. They carry keys into the store, never pixels or descriptors."""

import uuid
import zlib
from typing import ClassVar, Literal

from pydantic import Field

from castlist_core.errors import UnreadableRecord
from castlist_core.records.base import Record, pack, unpack_map, validate
from castlist_core.records.runs import Episode, Failure, Id, Run, RunOptions, Segment
from castlist_core.settings import Pack, Priority
from castlist_core.topics import DEAD_LETTERS, PROGRESS, SUBMISSIONS, Topic, at_priority

_KINDS: dict[str, type["Event"]] = {}


class Event(Record):
    topic: ClassVar[Topic]
    type: str
    v: Literal[1] = 1

    @classmethod
    def __pydantic_init_subclass__(cls, **_: object) -> None:
        """Defining a kind of event, in any package, is what lets `read_event` read it."""
        _KINDS.setdefault(cls.model_fields["type"].default, cls)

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


class EpisodeSubmitted(RunOptions, Episode, Event):
    """Asks for an episode to be named."""

    topic = SUBMISSIONS
    type: Literal["episode.submitted"] = "episode.submitted"
    submission: Id
    """The producer's own id for this request. Repeating it adds nothing."""
    video: Upload
    subtitles: Upload | None = None
    script: Upload | None = None
    cast: Upload | None = None
    """A table of names, aliases, actors and external ids."""
    pack: Pack | None = None
    """By default, the gateway's."""
    landmarks: Upload | None = None
    """A file of `castlist train-landmarks`, for the methods of the two papers."""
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
        return at_priority(self.topic, self.run.priority)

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
    topic = "runs"
    type: Literal["run.started"] = "run.started"


class SegmentCut(SegmentEvent):
    topic = "segments"
    type: Literal["segment.cut"] = "segment.cut"
    expected_seconds: float | None = None
    """The video's length by its container, for showing progress."""


class FacesTracked(SegmentEvent):
    topic = "tracks"
    type: Literal["faces.tracked"] = "faces.tracked"


class FacesDescribed(SegmentEvent):
    topic = "faces"
    type: Literal["faces.described"] = "faces.described"


class ProgressEvent(RunEvent):
    """A reason for the namer to look at an episode."""

    topic = PROGRESS


class SegmentDone(ProgressEvent):
    """Published by a picture stage that no other follows."""

    segment: Segment


class SpeechDetected(SegmentDone):
    type: Literal["speech.detected"] = "speech.detected"


class VideoScanned(ProgressEvent):
    type: Literal["video.scanned"] = "video.scanned"
    segments: int


class TextAligned(ProgressEvent):
    type: Literal["text.aligned"] = "text.aligned"


class StageFailed(ProgressEvent):
    type: Literal["stage.failed"] = "stage.failed"
    failure: Failure


class UrgentEvent(ProgressEvent):
    @property
    def destination(self) -> Topic:
        """Somebody is waiting, whatever the run's priority."""
        return self.topic


class EpisodeRevised(UrgentEvent):
    """A revision that needs only the namer."""

    type: Literal["episode.revised"] = "episode.revised"


class EpisodeReconsidered(UrgentEvent):
    """Asks the namer for a revision, if today's memory names the episode otherwise."""

    type: Literal["episode.reconsidered"] = "episode.reconsidered"
    request: Id


class DeadLetter(Event):
    """An event that a service could not handle."""

    topic = DEAD_LETTERS
    type: Literal["dead.letter"] = "dead.letter"
    service: str
    reason: str
    source: Topic
    original: bytes
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """Tells it from the letter of an earlier failure of the same event."""

    @property
    def key(self) -> str:
        return self.service


def read_event(packed: bytes | None) -> Event:
    """Raises UnreadableRecord, with the reason, for anything but a valid event of a known version."""
    fields = unpack_map(packed or b"")
    name = fields.get("type")
    if not isinstance(name, str) or name not in _KINDS:
        raise UnreadableRecord(f"unknown event type {name!r:.80}")
    if fields.get("v") != 1:
        raise UnreadableRecord(f"unknown version {fields.get('v')!r:.80} of {name}")
    return validate(fields, _KINDS[name])
