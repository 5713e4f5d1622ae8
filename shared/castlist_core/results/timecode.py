"""SMPTE timecode."""

import re

_LABEL = re.compile(r"(\d+):(\d\d):(\d\d)([:;.,])(\d+)")


def timecode_at(seconds: float, origin: str | None, frame_rate: float) -> str | None:
    """The source's timecode at a time, given that of its first frame. None if the source has none.

    A semicolon, dot or comma before the frames marks drop-frame counting, as in FFmpeg.
    """
    if not (label := _LABEL.fullmatch(origin or "")):
        return None
    hours, minutes, whole_seconds, frames = (int(label[part]) for part in (1, 2, 3, 5))
    nominal = max(round(frame_rate), 1)
    # Two labels in thirty are skipped at the start of each minute but every tenth.
    skipped = nominal // 15 if label[4] != ":" and nominal % 30 == 0 else 0
    minutes += 60 * hours
    first = (60 * minutes + whole_seconds) * nominal + frames - skipped * (minutes - minutes // 10)

    tens, rest = divmod(first + round(seconds * frame_rate), 600 * nominal - 9 * skipped)
    count = 600 * nominal * tens + rest + skipped * (max(rest - skipped, 0) // (60 * nominal - skipped))
    total, frames = divmod(count, nominal)
    return (
        f"{total // 3600 % 24:02}:{total // 60 % 60:02}:{total % 60:02}{';' if skipped else ':'}{frames:02}"
    )
