"""What every subtitle format is read into."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CueLine:
    text: str
    """Without markup."""
    voice: str = ""
    """The speaker who starts here, where the format has a field for one."""


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    """Seconds."""
    lines: tuple[CueLine, ...]


class MalformedSubtitles(ValueError):
    """The text is in a known format, but breaks it in a way that would lose or misplace dialogue."""
