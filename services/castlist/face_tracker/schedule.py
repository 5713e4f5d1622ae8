"""At which looks of a shot the detector runs, and how closely it looks."""

import math
from collections.abc import Sequence

import cv2

from castlist.face_tracker.detection import Pass
from castlist_core.records.arrays import Image
from castlist_core.settings import TrackerSettings


class Schedule:
    def __init__(self, settings: TrackerSettings, small_face: float) -> None:
        self._small_face = small_face
        self._settings = settings
        self._since_detection = self._since_fine = math.inf
        self._detected: Image | None = None
        self._detected_at = 0.0
        self._quick_in_a_row = 0

    def is_due(self, time: float, backdrop: Image, *, steady: bool) -> bool:
        """Call it once for each look."""
        self._since_detection += 1
        self._since_fine += 1
        if self._detected is None or time - self._detected_at >= self._settings.max_coast_seconds / 2:
            return True
        still = steady and cv2.norm(backdrop, self._detected, cv2.NORM_INF) <= self._settings.still_levels
        return self._since_detection >= (
            self._settings.detect_every_still if still else self._settings.detect_every
        )

    def take(self, time: float, backdrop: Image, sizes: Sequence[float], *, steady: bool) -> Pass:
        """Note a detection, and say how closely it is to look. `sizes` are those of the faces in view."""
        settings = self._settings
        self._since_detection, self._detected, self._detected_at = 0, backdrop, time
        smallest = min(sizes, default=0)
        every = settings.fine_every_wide if 0 < smallest < self._small_face else settings.fine_every
        if self._since_fine >= every and max(sizes, default=0) <= settings.close_up:
            self._since_fine = self._quick_in_a_row = 0
            return Pass.FINE
        if steady and smallest >= settings.large_face and self._quick_in_a_row < settings.quick_in_a_row:
            self._quick_in_a_row += 1
            return Pass.QUICK
        self._quick_in_a_row = 0
        return Pass.USUAL
