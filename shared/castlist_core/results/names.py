"""The public events of the `names` topic, made from a result. They change only by gaining fields."""

import zlib
from collections import defaultdict
from typing import Any, Literal

from pydantic import ConfigDict

from castlist_core.events import Event
from castlist_core.records.base import Span
from castlist_core.records.runs import Episode, Meta
from castlist_core.results.result import NamedTrack, Result
from castlist_core.results.timecode import timecode_at
from castlist_core.topics import NAMES


class NamesEvent(Episode, Event):
    """All of an episode's events share a partition, so a subscriber sees them in order."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True, use_attribute_docstrings=True)
    topic = NAMES
    revision: int
    """Of the episode. It rises whenever the result changes."""
    meta: Meta
    """As the producer gave it."""

    @property
    def lane(self) -> int:
        return zlib.crc32(self.path.encode())


class Line(Span):
    text: str


class Appearance(Span, NamesEvent):
    id: str
    """Unique in the episode, and the last part of the message's key."""
    name: str | None
    """Null for a face that is none of the characters, or where the evidence is too weak."""
    character: str | None
    """The character's id, which is the same throughout the series."""
    start_timecode: str | None
    """In the source's own timecode. Null if it has none."""
    end_timecode: str | None
    lines: tuple[Line, ...]

    @property
    def key(self) -> str:
        return f"{self.path}/{self.id}"


class FaceNamed(Appearance):
    """A face through one shot, with the lines that its character speaks meanwhile."""

    type: Literal["face.named"] = "face.named"
    confidence: float
    """The probability that `name` is right."""
    thumbnail: str
    """The key, in the store, of a JPEG of the face."""


class VoiceNamed(Appearance):
    """A line whose speaker is not seen."""

    type: Literal["voice.named"] = "voice.named"


class EpisodeNamed(NamesEvent):
    """Closes a revision. A key of this episode that is not in `live` is gone."""

    type: Literal["episode.named"] = "episode.named"
    status: Literal["complete", "partial"]
    missing: tuple[Span, ...]
    """The times that could not be analysed."""
    live: tuple[str, ...]
    result: str
    """The key, in the store, of `names.json`."""
    erased: bool = False
    """The episode is gone for good: `live` and `result` are empty, and no revision follows."""

    @property
    def key(self) -> str:
        return self.path


class Tombstone(NamesEvent):
    """A message with no value, by which a compacted topic forgets a key."""

    type: Literal["tombstone"] = "tombstone"
    gone: str

    @property
    def key(self) -> str:
        return self.gone

    def packed(self) -> None:
        return None


def heading(result: Result) -> dict[str, Any]:
    """The fields that every event of a revision has."""
    return result.model_dump(include={"series", "episode", "revision", "meta"})


def appearances(result: Result) -> list[FaceNamed | VoiceNamed]:
    """Every track, then every line that is spoken by someone who is not seen."""
    shared, video, ids = heading(result), result.video, result.character_ids

    def fields(span: Span, name: str | None) -> dict[str, Any]:
        return shared | {
            "name": name,
            "character": name and ids[name],
            "start": span.start,
            "end": span.end,
            "start_timecode": timecode_at(span.start, video.timecode, video.frame_rate),
            "end_timecode": timecode_at(span.end, video.timecode, video.frame_rate),
        }

    tracks_of: defaultdict[str | None, list[NamedTrack]] = defaultdict(list)
    for track in result.tracks:
        tracks_of[track.name].append(track)
    lines: defaultdict[str, list[Line]] = defaultdict(list)
    voices: list[VoiceNamed] = []
    for number, turn in enumerate(result.turns):
        line = Line(start=turn.start, end=turn.end, text=turn.text)
        for place, name in enumerate(turn.speakers):
            seen = [track for track in tracks_of[name] if track.start < turn.end and turn.start < track.end]
            if turn.off_screen or not seen:
                voices.append(VoiceNamed(id=f"line-{number:05}-{place}", lines=(line,), **fields(turn, name)))
            else:
                for track in seen:
                    lines[track.id].append(line)
    faces = (
        FaceNamed(
            id=track.id,
            confidence=track.confidence,
            thumbnail=track.thumbnail,
            lines=tuple(lines[track.id]),
            **fields(track, track.name),
        )
        for track in result.tracks
    )
    return [*faces, *voices]


def appearances_of(result: Result, character: str | None = None) -> list[FaceNamed | VoiceNamed]:
    """In order of their start. A character is a name, in any case, or an id; None is everyone."""
    theirs = (
        own
        for own in appearances(result)
        if character is None or (own.name and character.casefold() in (own.name.casefold(), own.character))
    )
    return sorted(theirs, key=lambda appearance: (appearance.start, appearance.id))
