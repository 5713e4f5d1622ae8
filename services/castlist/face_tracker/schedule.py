"""At which looks of a shot the detector runs, and at which of those it makes a fine pass."""

import math
from collections.abc import Sequence

import cv2

from castlist_core.records.arrays import Image
from castlist_core.settings import TrackerSettings


class Schedule:
    def __init__(self, settings: TrackerSettings, small_face: float) -> None:
        self._small_face = small_face
        self._settings = settings
        self._since_detection = self._since_fine = math.inf
        self._detected: Image | None = None
        self._detected_at = 0.0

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

    def take(self, time: float, backdrop: Image, sizes: Sequence[float]) -> bool:
        """Note a detection, and say whether it is a fine one. `sizes` are those of the faces in view."""
        settings = self._settings
        self._since_detection, self._detected, self._detected_at = 0, backdrop, time
        if max(sizes, default=0) > settings.close_up:
            return False
        wide = min(sizes, default=1) < self._small_face
        fine = self._since_fine >= (settings.fine_every_wide if wide else settings.fine_every)
        if fine:
            self._since_fine = 0
        return fine
