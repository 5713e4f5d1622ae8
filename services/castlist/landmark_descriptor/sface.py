"""The standard pack's identity descriptor."""

from collections.abc import Sequence

import cv2
import numpy as np

from castlist.landmark_descriptor.views import View
from castlist_core.models.catalogue import SFACE
from castlist_core.models.folder import ModelFolder
from castlist_core.models.network import Pictures, load_network
from castlist_core.records.arrays import Floats, Image
from castlist_core.settings import DescriptorSettings

_SIDE = 112
_BATCH = 4  # the last layer's weights do not fit in the cache, so a batch shares their loading
# By a linear fit to a view's cosine with the centre of its person's other tracks.
_LENGTHS = (2.6, 12.0)
_VIEWS_SHARE = 0.23
_ARCFACE = np.array([(38.29, 51.70), (73.53, 51.50), (56.03, 71.74), (41.55, 92.37), (70.73, 92.20)])


class SFace:
    model = SFACE.sha256
    other_person = 0.25

    def __init__(self, models: ModelFolder, settings: DescriptorSettings) -> None:
        self.views = settings.sface
        self._models = models

    def patch(self, crop: Image, view: View) -> Image:
        """(112, 112, 3) the face, aligned as the model was trained."""
        transform = _similarity(view.points * len(crop), _ARCFACE)
        return cv2.warpAffine(crop, transform, (_SIDE, _SIDE), borderMode=cv2.BORDER_REPLICATE)

    def describe(self, patches: Sequence[Image]) -> Floats:
        network = load_network(self._models, SFACE, Pictures(_BATCH, _SIDE, _SIDE, "NCHW"), exact=False)
        padded = np.array([*patches, *[patches[0]] * (-len(patches) % _BATCH)])
        batches = [network(batch)[0].copy() for batch in padded.reshape(-1, _BATCH, _SIDE, _SIDE, 3)]
        return np.concatenate(batches)[: len(patches)]

    def quality(self, descriptor: Floats, view: View) -> float:
        """The more the network has to go on, the longer its output. That says more than the view does."""
        strength = float(np.interp(np.linalg.norm(descriptor), _LENGTHS, (0, 1)))
        return (1 - _VIEWS_SHARE) * strength + _VIEWS_SHARE * view.quality


def _similarity(source: Floats, target: Floats) -> Floats:
    """(2, 3) least-squares rotation, scale and shift, found with the points as complex numbers."""
    a, b = source @ [1, 1j], target @ [1, 1j]
    turn = np.vdot(a - a.mean(), b - b.mean()) / (np.vdot(a - a.mean(), a - a.mean()) + 1e-9)
    shift = b.mean() - turn * a.mean()
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
