"""What every subtitle format is read into."""

from dataclasses import dataclass

OPEN_CUE_SECONDS = 5.0
"""The longest that a cue lasts if its file gives it no end: about the time to say two full rows."""


@dataclass(frozen=True)
class CueLine:
    text: str
    """Without markup."""
    voice: str = ""
    """The speaker who starts here, where the format has a field for one."""
    new_voice: bool = False
    """The format shows, as by a change of colour, that someone else starts here."""


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    """Seconds. A format's reader gives an open end as infinity, which `read_subtitles` closes."""
    lines: tuple[CueLine, ...]


class MalformedSubtitles(ValueError):
    """The text is in a known format, but breaks it in a way that would lose or misplace dialogue."""


class UnknownFrameRate(ValueError):
    """The cues are timed in frames, and nothing says how long a frame is."""
