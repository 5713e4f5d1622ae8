"""Where everything lies in the store. An episode has one prefix, and a series' memory another."""

import hashlib
import re
from dataclasses import dataclass

from castlist_core.records.runs import Episode, Run

INPUTS = "inputs/"
COPIES = f"{INPUTS}sha256/"
"""The files that `castlist submit` stored, each under the hash of its content."""
EPISODES = "episodes/"
SERIES = "series/"
ATTEMPTS = "attempts/"
EXPIRING = "expiring/"
"""A marker for each run whose scratch objects have yet to be deleted."""
SOURCE = "s3://"
"""Begins the key of a master that lies outside the store, and is read in place."""


def is_plain(key: str) -> bool:
    """No server or file system can take it for another key."""
    return not {"", ".", ".."} & set(key.split("/")) and "\\" not in key


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def slug(text: str, scope: str = "") -> str:
    """One safe part of a key for any id: readable where it can be, and never shared by two ids or scopes."""
    readable = re.sub(r"[^a-z0-9]+", "-", text.lower())[:40].strip("-")
    return f"{readable or 'id'}-{digest(ascii((scope, text)).encode())}"


def series_prefix(series: str | None) -> str:
    return f"{EPISODES}{'no-series' if series is None else slug(series)}/"


class SeriesKeys:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.memory = f"{prefix}memory/"
        self.erased = f"{prefix}erased"

    @classmethod
    def of(cls, series: str) -> "SeriesKeys":
        return cls(f"{SERIES}{slug(series)}/")

    def share(self, position: int) -> str:
        return f"{self.memory}{position:09}"


@dataclass(unsafe_hash=True)
class EpisodeKeys:
    prefix: str

    def __post_init__(self) -> None:
        self.log = f"{self.prefix}log/"
        self.pictures = f"{self.prefix}picture/"
        self.erased = f"{self.prefix}erased"
        self.traces = f"{self.prefix}traces/"
        """Of erased characters."""
        self.folders = f"{self.prefix}folders/"
        """In a local library, where the episode's output folders are."""

    @classmethod
    def of(cls, episode: Episode) -> "EpisodeKeys":
        return cls(f"{series_prefix(episode.series)}{slug(episode.episode)}/")

    def entry(self, revision: int) -> str:
        return f"{self.log}{revision:06}"

    def run(self, revision: int) -> "RunKeys":
        return RunKeys(f"{self.prefix}runs/{revision:06}/")

    def receipt(self, submission: str) -> str:
        return f"{self.prefix}receipts/{slug(submission)}"

    def renaming(self, request: str) -> str:
        """The receipt of a request to name the episode with today's memory."""
        return f"{self.prefix}renamings/{slug(request)}"

    def corrections(self, identity: str) -> str:
        return f"{self.prefix}corrections/{identity}"

    def text_input(self, identity: str) -> str:
        return f"{self.prefix}text/{identity}"

    def cleared(self, marker: str) -> str:
        """A marker, stored once the store and the topic are clear of the character with another marker."""
        return f"{self.prefix}cleared/{digest(marker.encode())}"


def characters_erased_from(series: str | None, episode: EpisodeKeys) -> str:
    """The prefix of their markers. An episode in no series has characters of its own."""
    return f"{episode.prefix if series is None else SeriesKeys.of(series).prefix}erased-characters/"


class RunKeys:
    """What belongs to one revision."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.words = f"{prefix}words"
        """The aligned text, while it is still on the subtitles' clock."""
        self.text = f"{prefix}text"
        self.result = f"{prefix}names.json"
        self.decision = f"{prefix}fate"
        self.announced = f"{prefix}announced"
        """The keys that this revision puts on the `names` topic. It is stored before they are."""
        self.published = f"{prefix}published"
        """A marker, stored once the topic has the whole revision."""
        self.expiring = f"{EXPIRING}{digest(prefix.encode())}"
        self.failures = f"{prefix}failures/"

    @classmethod
    def of(cls, run: Run) -> "RunKeys":
        return EpisodeKeys.of(run).run(run.revision)

    @classmethod
    def of_base(cls, run: Run) -> "RunKeys":
        """Those of the revision that aligned a run's text and analysed its video."""
        return EpisodeKeys.of(run).run(run.base or run.revision)

    def failure(self, service: str, segment: int | None) -> str:
        return f"{self.failures}{service}-{'run' if segment is None else f'{segment:05}'}"


@dataclass(frozen=True)
class SegmentKeys:
    """One object for each segment."""

    prefix: str

    def __getitem__(self, segment: int) -> str:
        return f"{self.prefix}{segment:05}"


class PictureKeys:
    """The picture stages' work. Each step has a folder, which every revision with that step shares."""

    def __init__(self, run: Run) -> None:
        pictures = EpisodeKeys.of(run).pictures
        self._folders = {step.product: f"{pictures}{step.key}/" for step in run.inputs.steps}
        self.folders = tuple(dict.fromkeys(self._folders.values()))
        self.scratch = tuple(f"{folder}scratch/" for folder in self.folders)
        """The bulky objects, which nothing needs once the run has its result."""
        self.scan = f"{self.folders[0]}scan"
        self.captions = f"{self.folders[0]}captions"
        self.clips = self.product("scratch/clips")
        self.sounds = SegmentKeys(f"{self.folders[0]}scratch/sounds/")
        self.tracks = self.product("tracks")
        self.crops = SegmentKeys(f"{self._folders['tracks']}scratch/crops/")
        self.descriptions = self.product("descriptions")
        self.speaking = self.product("speaking")

    def product(self, name: str) -> SegmentKeys:
        return SegmentKeys(f"{self._folders[name]}{name}/")

    def thumbnail(self, track: str) -> str:
        return f"{self._folders['descriptions']}thumbnails/{track}.jpg"

    def still(self, segment: int, shot: int) -> str:
        return f"{self._folders['tracks']}stills/{segment:05}-{shot:03}.jpg"
