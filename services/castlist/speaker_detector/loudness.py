"""The sound's envelope, which rises and falls with a speaker's mouth."""

import numpy as np

from castlist_core.records.arrays import Floats
from castlist_core.records.footage import SAMPLE_RATE, Sound

_FRAME = 320  # samples: 20 ms
_FORMANTS = slice(10, 60)  # 500 to 3000 Hz, which an open mouth lets out
_FLOOR = 1e4  # about -80 dB, so that digital silence has a logarithm
_SMOOTH_FRAMES = 4
_LEAD_SECONDS = 0.04  # lips move just before their sound


def loudness_curve(sound: Sound) -> tuple[Floats, Floats]:
    """The times at which a mouth would be seen to make the sound, and its log energy."""
    frames = sound.samples[: len(sound.samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    energy = (np.abs(np.fft.rfft(frames * np.hanning(_FRAME))[:, _FORMANTS]) ** 2).sum(axis=1)
    smooth = np.convolve(np.log(energy + _FLOOR), np.ones(_SMOOTH_FRAMES) / _SMOOTH_FRAMES, "same")
    return sound.speech.start + (np.arange(len(smooth)) + 0.5) * _FRAME / SAMPLE_RATE - _LEAD_SECONDS, smooth
