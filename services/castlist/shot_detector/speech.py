"""Speech activity, by Silero's voice activity detector."""

import numpy as np

from castlist_core.models.catalogue import SILERO
from castlist_core.models.folder import ModelFolder
from castlist_core.models.network import load_network
from castlist_core.records.arrays import Floats, Integers

STEP = 512  # samples
_CONTEXT = 64  # samples of the step before, which the model wants in front of each


class SpeechDetector:
    """Takes consecutive stretches of one sound track, and carries the model's state between them."""

    def __init__(self, models: ModelFolder) -> None:
        self._network = load_network(models, SILERO)
        self._state: list[Floats] = [np.zeros((1, 1, 128), np.float32)] * 2
        self._context: Floats = np.zeros(_CONTEXT, np.float32)

    def probabilities(self, samples: Integers) -> Floats:
        """(steps,) for 16-bit samples at 16 kHz, a whole number of steps."""
        sound = np.concatenate([self._context, samples / np.float32(32768)], dtype=np.float32)
        self._context = sound[-_CONTEXT:]
        windows = np.lib.stride_tricks.sliding_window_view(sound, _CONTEXT + STEP)[::STEP]
        probability, *self._state = (output.copy() for output in self._network(windows.copy(), *self._state))
        return probability
