"""Speaking, silent or no answer, for each look of a track."""

import numpy as np

from castlist.speaker_detector.lips import LipMotion
from castlist.speaker_detector.loudness import loudness_curve
from castlist_core.records.arrays import Floats
from castlist_core.records.faces import Speaking
from castlist_core.records.footage import Sound
from castlist_core.settings import SpeakerSettings

_NOISE = 0.003  # the change that JPEG alone causes in a patch
_MAX_ODDS = 4.0


class SpeakingScorer:
    """Scores the tracks of one segment against its sound, if it has any."""

    def __init__(self, sound: Sound | None, settings: SpeakerSettings) -> None:
        self._speech = sound.speech if sound else None
        self._loudness = loudness_curve(sound) if sound else None
        self._settings = settings

    def score(self, times: Floats, motion: LipMotion) -> Speaking:
        settings = self._settings
        steps = (
            settings.mouth_weight * np.log(motion.mouth + _NOISE)
            - settings.nose_weight * np.log(motion.nose + _NOISE)
            + settings.bias
        )
        if self._loudness and len(steps):
            swings = np.abs(np.diff(np.interp(times, *self._loudness)))
            steps = steps + settings.sync_weight * _standard(steps) * _standard(swings)
        near = np.abs(times[:, None] - (times[1:] + times[:-1]) / 2) <= settings.window_seconds / 2
        odds = (near @ steps / near.sum(axis=1).clip(min=1)).clip(-_MAX_ODDS, _MAX_ODDS)
        heard = self._speech.at(times) > 0.5 if self._speech else np.ones(len(times), bool)
        silent, speaking = ~heard | (odds < -settings.speaking_odds), odds > settings.speaking_odds
        return Speaking(
            odds=odds.astype(np.float32), states=np.select([silent, speaking], [-1, 1]).astype(np.int8)
        )


def _standard(values: Floats) -> Floats:
    """Nearly zero where they hardly vary."""
    return (values - values.mean()) / (values.std() + 0.1)
