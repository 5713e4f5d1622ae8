"""The failures that callers tell apart. Anything else is a fault in castlist."""

from typing import ClassVar


class CastlistError(Exception):
    """A failure whose message is fit to show to a user."""

    code: ClassVar[str] = "fault"
    """Stable, for programs. The gateway sends it with the message."""


class RefusedInput(CastlistError):
    """The user's input cannot be used, and trying again would not help."""

    code = "refused"

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(file, cause)
        self.file = file
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}"


class NotFound(RefusedInput):
    """There is no such episode, revision or file."""

    code = "not-found"


class Erased(RefusedInput):
    code = "erased"

    def __init__(
        self, file: str, cause: str = "this episode or its series was erased, and the id stays closed"
    ) -> None:
        super().__init__(file, cause)


class TokenRefused(RefusedInput):
    """No request to the gateway will succeed."""


class FrameRateNeeded(RefusedInput):
    """Subtitles count frames, and neither they nor a video say how many there are in a second."""


class Conflict(CastlistError):
    """The episode has changed, or is changing, in a way that the asker has not seen."""

    code = "conflict"


class RunFailed(CastlistError):
    """A run ended with no result, through no fault of its input."""


class ModelUnavailable(CastlistError):
    """A model file is absent, damaged or cannot be downloaded."""


class MissingObject(CastlistError):
    """The store has nothing under a key."""


class Outage(CastlistError):
    """The store or the bus does not answer. The same call may succeed later."""

    code = "unavailable"


class Denied(Outage):
    """The store or the bus lacks a bucket or a topic, or withholds a permission, until an admin acts."""


class UnreadableRecord(CastlistError):
    """Bytes are not the record or event that they should be, or are of an unknown version."""


def no_subtitles_for(script: str, video: str) -> RefusedInput:
    return RefusedInput(script, f"a script has no times, so it needs subtitles, and {video} has none in it")
