"""The JSON that the API takes and gives."""

import uuid

from pydantic import Field

from castlist_core.events import EpisodeSubmitted
from castlist_core.records.base import Asked, Documented
from castlist_core.records.runs import Episode, Id
from castlist_core.results.names import FaceNamed, VoiceNamed


class Problem(Documented):
    """Every error."""

    detail: str
    """For people."""
    code: str
    """For programs. It never changes."""


class StoredInput(Documented):
    key: str
    """What a submission calls the file."""
    size: int
    """In bytes."""


class Submission(EpisodeSubmitted, Asked):
    """Asks for an episode to be named. An unknown field is refused, since it is most likely a slip."""

    submission: Id = Field(default_factory=lambda: uuid.uuid4().hex)
    """Your own id for this request, which makes it safe to repeat. By default, a new one."""


class Accepted(Episode, Documented):
    submission: str
    revision: int | None
    """Null while the submission waits its turn."""
    url: str
    """Where to ask next: the run's status, or this answer again while there is no revision."""


class Revised(Episode, Documented):
    revision: int
    """The first to hold the change."""
    correction: str
    """The id of the correction that was made or undone."""
    url: str
    """That revision's status."""


class ListedEpisode(Episode, Documented):
    newest_revision: int
    named_revision: int | None
    """The revision whose result stands, if any has one."""


class EpisodePage(Documented):
    episodes: list[ListedEpisode]
    next: str | None
    """The `cursor` for the next page, or null on the last. A page before the last may be empty."""


class AppearancePage(Documented):
    appearances: list[FaceNamed | VoiceNamed]
    """As on the `names` topic. Those of one episode are together, in order of their start."""
    next: str | None
    """The `cursor` for the next page, or null on the last. A page before the last may be empty."""
