"""Boxes and names, drawn straight on a frame's Y, Cb and Cr planes."""

from collections import deque
from collections.abc import Sequence
from itertools import cycle

import cv2
import numpy as np

from castlist.output.exports.lettering import lettered
from castlist_core.media.picture import even
from castlist_core.records.arrays import Floats, Image, Integers
from castlist_core.results.result import NamedTrack, Result

Colour = tuple[int, int, int]
"""Y, Cb and Cr, in the limited range."""

# All are light, so that dark letters stand out on them.
_COLOURS: tuple[Colour, ...] = (
    *((200, 60, 146), (170, 160, 84), (175, 108, 86), (160, 136, 170)),
    *((170, 80, 170), (160, 164, 138), (200, 136, 84), (200, 76, 110)),
)
_UNNAMED: Colour = (170, 128, 128)
_INK: Colour = (16, 128, 128)
_SUBSAMPLING = (1, 2, 2)
_LABEL_SHARE = 1 / 22  # of the picture's shorter side
_MIN_LABEL_PIXELS = 18
_ROUNDING_SECONDS = 0.002  # results round times to a millisecond, and so does Matroska


class Overlay:
    """A result's tracks, for frames of one size that come in time order."""

    def __init__(self, result: Result, width: int, height: int) -> None:
        self._size = np.array([width, height])
        self._label_height = even(max(min(width, height) * _LABEL_SHARE, _MIN_LABEL_PIXELS))
        self._colours = dict(zip((character.name for character in result.characters), cycle(_COLOURS)))
        self._labels: dict[str, list[Image]] = {}
        self._coming = deque(sorted((t for t in result.tracks if t.boxes), key=lambda track: track.start))
        self._showing: list[tuple[NamedTrack, Floats]] = []
        """Each with its (looks, 5) boxes."""

    def draw(self, planes: Sequence[Image], time: float) -> None:
        """Names go on last, so that no box crosses one."""
        faces = self._faces_at(time)
        for name, corners in faces:
            thickness = even(self._label_height / 10) if name else 2
            colour = self._colours[name] if name else _UNNAMED
            for plane, level, step in zip(planes, colour, _SUBSAMPLING, strict=True):
                _outline(plane, corners // step, thickness // step, level)
        for name, corners in faces:
            if name:
                self._paste(self._label(name), planes, *corners[0].tolist())

    def _faces_at(self, time: float) -> list[tuple[str | None, Integers]]:
        """Each with its (2, 2) top left and bottom right corners, in even pixels within the picture."""
        while self._coming and self._coming[0].start <= time + _ROUNDING_SECONDS:
            track = self._coming.popleft()
            self._showing.append((track, np.array(track.boxes)))
        self._showing = [shown for shown in self._showing if time + _ROUNDING_SECONDS < shown[0].end]
        faces = []
        for track, boxes in self._showing:
            x, y, width, height = (np.interp(time, boxes[:, 0], side) for side in boxes[:, 1:].T)
            corners = np.clip([[x, y], [x + width, y + height]], 0, 1) * self._size
            faces.append((track.name, 2 * np.rint(corners / 2).astype(int)))
        return faces

    def _label(self, name: str) -> list[Image]:
        if name not in self._labels:
            ink = lettered(name, self._label_height) / 255
            self._labels[name] = [
                cv2.resize(paper + (dark - paper) * ink, None, fx=1 / step, fy=1 / step).astype(np.uint8)
                for paper, dark, step in zip(self._colours[name], _INK, _SUBSAMPLING, strict=True)
            ]
        return self._labels[name]

    def _paste(self, label: Sequence[Image], planes: Sequence[Image], left: int, bottom: int) -> None:
        """Above its box, as far as the picture's edges allow."""
        height, width = label[0].shape
        left, top = max(min(left, self._size[0] - width), 0), max(bottom - height, 0)
        for plane, patch, step in zip(planes, label, _SUBSAMPLING, strict=True):
            place = plane[top // step :, left // step :][: patch.shape[0], : patch.shape[1]]
            place[:] = patch[: place.shape[0], : place.shape[1]]


def _outline(plane: Image, corners: Integers, thickness: int, level: int) -> None:
    (left, top), (right, bottom) = corners
    box = plane[top:bottom, left:right]
    box[:thickness] = box[-thickness:] = box[:, :thickness] = box[:, -thickness:] = level
