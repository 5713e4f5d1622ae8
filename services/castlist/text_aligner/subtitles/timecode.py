"""SMPTE timecode, which labels frames and only roughly tells the time."""


def frame_number(hours: int, minutes: int, seconds: int, frames: int, rate: int, *, drops: bool) -> int:
    """`rate` is the nominal one: 30 for 29.97. Drop-frame skips two labels in nine minutes of ten."""
    minutes += 60 * hours
    skipped = 2 * (minutes - minutes // 10) if drops else 0
    return (60 * minutes + seconds) * rate + frames - skipped
