"""The basic pack's identity: the parts-based pixel descriptor of Everingham et al. (section 3.2).

Beside each part's pixels stand its gradients, as SIFT, which is the descriptor of Marter et al.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from castlist.landmark_descriptor.pixels import circle, pixel_descriptor
from castlist.landmark_descriptor.views import View
from castlist_core.media.canonical import NINE, canonical_face
from castlist_core.models.catalogue import PARTS
from castlist_core.models.folder import ModelFolder
from castlist_core.records.arrays import Floats, Image
from castlist_core.settings import DescriptorSettings

# The detector's five points, on the canonical face.
_FIVE = np.array([(37, 44), (59, 44), (48, 57), (40, 70), (56, 70)])
_MIRRORED_NINE, _MIRRORED_FIVE = [3, 2, 1, 0, 6, 5, 4, 8, 7], [1, 0, 2, 4, 3]
_CIRCLE = circle(step=2)
_GRADIENTS = [
    cv2.KeyPoint(x, y, 3.5, 0) for x, y in [*_FIVE.tolist(), (48, 44), (48, 70), (48, 28), (48, 80)]
]


class Parts:
    model = PARTS
    other_person = -1.0  # never: a turn of the head changes these as much as another person does

    def __init__(self, _: ModelFolder, settings: DescriptorSettings) -> None:
        self.views = settings.parts
        self._sift = cv2.SIFT.create()

    def patch(self, crop: Image, view: View) -> Image:
        """(96, 96) the grey face, mapped to the canonical one, and mirrored so that all look the same way."""
        locked = not np.isnan(view.landmarks).any()
        found, canonical = (view.landmarks, NINE) if locked else (view.points, _FIVE)
        if view.points[2, 0] < view.points[:2, 0].mean():
            found = found[_MIRRORED_NINE if locked else _MIRRORED_FIVE]
        return canonical_face(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), found, canonical)

    def describe(self, patches: Sequence[Image]) -> Floats:
        return np.array(
            [np.concatenate([pixel_descriptor(face, _CIRCLE), self._gradients(face)]) for face in patches],
            np.float32,
        )

    def quality(self, descriptor: Floats, view: View) -> float:
        return view.quality

    def _gradients(self, face: Image) -> Floats:
        roots = np.sqrt(self._sift.compute(face, _GRADIENTS)[1]).ravel()
        return 2 * roots / (np.linalg.norm(roots) + 1e-6)  # they vary half as much as the pixels
