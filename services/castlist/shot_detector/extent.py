"""Refuse a video whose timestamps stand for far more work than its pictures and sound do."""

from av import time_base
from av.container import InputContainer

from castlist.shot_detector.soundtrack import Soundtrack
from castlist_core.errors import RefusedInput

_HOUR = 3600
MAX_SECONDS = 30 * _HOUR
"""Ten long films. A transport stream whose timestamps jump back may state up to 26.5 hours."""
MAX_EMPTY_SECONDS = _HOUR
"""With neither a new frame nor sound, in all. Such time is cut into segments like any other."""
_FRAME_SECONDS = 1.0  # the most that one frame fills


class Extent:
    """Times are seconds from the first frame. Whatever passes a limit raises `RefusedInput`."""

    def __init__(self, container: InputContainer, name: str, sound: Soundtrack | None) -> None:
        self._name, self._sound = name, sound
        self._latest = self._filled = 0.0
        # Matroska counts its length from zero, however late it starts.
        self._check_length(((container.duration or 0) - max(container.start_time or 0, 0)) / time_base)

    def add_frame(self, time: float) -> None:
        if time > self._latest:
            self._filled += min(time - self._latest, _FRAME_SECONDS)
            self._latest = time
            self.check(time)

    def check(self, time: float) -> None:
        """Call it before any work that grows with `time`."""
        self._check_length(time)
        if time - max(self._filled, self._sound.seconds if self._sound else 0) > MAX_EMPTY_SECONDS:
            raise RefusedInput(
                self._name,
                f"it has gaps with no new picture and no sound, of more than the {MAX_EMPTY_SECONDS // 60} "
                "minutes allowed in all; its timestamps may be damaged",
            )

    def _check_length(self, seconds: float) -> None:
        if seconds > MAX_SECONDS:
            raise RefusedInput(
                self._name,
                f"it is timed to last {seconds / _HOUR:,.1f} hours, "
                f"more than the {MAX_SECONDS // _HOUR} allowed",
            )
