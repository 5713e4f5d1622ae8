"""Times as people and editing tools read them: on a player's clock, and as SMPTE timecode."""

import re
from dataclasses import dataclass
from typing import Self

_LABEL = re.compile(r"(\d+):(\d\d):(\d\d)([:;.,])(\d+)")


@dataclass(frozen=True)
class Timecode:
    """How a source labels its frames. By default from 00:00:00:00, as editing tools do where it does not."""

    frame_rate: float
    first: int = 0
    """The frames from 00:00:00:00 to the first displayed frame."""
    skipped: int = 0
    """The labels left out at the start of each minute but every tenth: two in thirty if drop-frame."""

    @classmethod
    def starting_at(cls, origin: str | None, frame_rate: float) -> Self | None:
        """None unless `origin` is a timecode. A semicolon, dot or comma marks drop-frame, as in FFmpeg."""
        if not (label := _LABEL.fullmatch(origin or "")):
            return None
        hours, minutes, seconds, frames = (int(label[part]) for part in (1, 2, 3, 5))
        nominal = _nominal(frame_rate)
        skipped = nominal // 15 if label[4] != ":" and nominal % 30 == 0 else 0
        minutes += 60 * hours
        first = (60 * minutes + seconds) * nominal + frames - skipped * (minutes - minutes // 10)
        return cls(frame_rate, first, skipped)

    def frame_at(self, seconds: float) -> int:
        """Counted from 00:00:00:00, for a time from the first displayed frame."""
        return self.first + round(seconds * self.frame_rate)

    def label(self, frame: int) -> str:
        nominal, skipped = _nominal(self.frame_rate), self.skipped
        tens, rest = divmod(frame, 600 * nominal - 9 * skipped)
        count = 600 * nominal * tens + rest + skipped * (max(rest - skipped, 0) // (60 * nominal - skipped))
        total, frames = divmod(count, nominal)
        separator = ";" if skipped else ":"
        return f"{total // 3600 % 24:02}:{total // 60 % 60:02}:{total % 60:02}{separator}{frames:02}"


def timecode_at(seconds: float, origin: str | None, frame_rate: float) -> str | None:
    """The source's timecode at a time, given that of its first frame. None if the source has none."""
    timecode = Timecode.starting_at(origin, frame_rate)
    return timecode.label(timecode.frame_at(seconds)) if timecode else None


def _nominal(frame_rate: float) -> int:
    return max(round(frame_rate), 1)


def clock(seconds: float) -> str:
    """A time or a length as a player shows it, rounded down: `2:03`, or `1:02:03` from the first hour."""
    minutes, second = divmod(max(0, int(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
