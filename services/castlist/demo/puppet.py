"""A portrait cut out of its photograph, with a jaw that moves."""

from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from castlist.demo.portraits import Portrait

_INSIDE_OF_MOUTH = (46, 14, 18, 255)
_WIDEST_GAP = 0.13
"""Between the lips, in face widths."""


class Puppet:
    def __init__(self, portrait: Portrait, photograph: Path) -> None:
        self._cutout = _cut_out(portrait, photograph)

        (left, _), (middle, level), (right, _) = portrait.lips
        reach = portrait.face_width // 2
        self._jaw = np.s_[level - reach // 2 : level + reach * 3 // 2, middle - reach : middle + reach]
        self._rows, self._columns = np.mgrid[self._jaw].astype(np.float32)

        # Each field below is (rows, columns) over the jaw, and measures pixels with the mouth wide open.
        lip_line = np.polyfit([x for x, _ in portrait.lips], [y for _, y in portrait.lips], deg=2)
        self._depth = self._rows - np.polyval(lip_line, np.clip(self._columns, left, right))
        widest = _WIDEST_GAP * portrait.face_width
        self._gap = widest * _arch((2 * self._columns - left - right) / (right - left))
        # The lower lip drops by the gap and the whole chin follows it. The neck takes up the slack.
        chin = 0.8 * widest * _arch((self._columns - middle) / reach)
        towards_chin = np.clip(self._depth / (0.6 * reach), 0, 1)
        above_neck = np.clip((self._rows.max() - self._rows) / (0.6 * reach), 0, 1)
        self._drop = (self._gap + (chin - self._gap) * towards_chin) * above_neck * (self._depth > 0)

    def pose(self, opening: float) -> MatLike:
        """(height, width, RGBA), with the mouth between at rest (0) and wide open (1)."""
        if opening == 0:
            return self._cutout
        source_rows = (self._rows - opening * self._drop).astype(np.float32)
        jaw = cv2.remap(self._cutout, self._columns, source_rows, cv2.INTER_LINEAR)
        between_lips = np.minimum(self._depth + 0.5, opening * self._gap - self._depth)
        inside = np.clip(between_lips, 0, 1)[..., np.newaxis]
        figure = self._cutout.copy()
        figure[self._jaw] = (1 - inside) * jaw + inside * _INSIDE_OF_MOUTH
        return figure


def _cut_out(portrait: Portrait, photograph: Path) -> MatLike:
    picture = cv2.imdecode(np.fromfile(photograph, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert picture is not None, "a photograph with the right SHA-256 decodes"
    if portrait.name_tag:
        (left, top), (right, bottom) = portrait.name_tag
        picture[top:bottom, left:right] = picture[2 * top - bottom : top, left:right]
    matte = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillPoly(matte, [np.array(portrait.outline, np.int32)], 255)
    return np.dstack([picture, cv2.GaussianBlur(matte, (0, 0), portrait.face_width / 100)])


def _arch(position: MatLike) -> MatLike:
    """1 at 0, falling to 0 at -1 and 1 and staying there."""
    return np.maximum(1 - position**2, 0) ** 0.75
