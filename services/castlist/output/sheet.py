"""Many faces as one picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from castlist_core.media.jpeg import from_jpeg, to_jpeg

_SIDE = 112  # pixels
_COLUMNS = 12


def sheet_of(groups: Sequence[Sequence[bytes]]) -> bytes:
    """A JPEG, from JPEGs of which there is at least one. Each group begins a row."""
    rows = [group[start : start + _COLUMNS] for group in groups for start in range(0, len(group), _COLUMNS)]
    sheet = np.zeros((len(rows), _SIDE, max(map(len, rows)), _SIDE, 3), np.uint8)
    for row, faces in enumerate(rows):
        for column, face in enumerate(faces):
            sheet[row, :, column] = cv2.resize(from_jpeg(face), (_SIDE, _SIDE))
    return to_jpeg(sheet.reshape(len(rows) * _SIDE, -1, 3))
