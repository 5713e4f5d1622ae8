"""Speaking, silent or no answer, for each look of a track."""

import numpy as np

from castlist.speaker_detector.lips import LipMotion
from castlist_core.records.arrays import Floats
from castlist_core.records.faces import Speaking
from castlist_core.records.footage import SpeechActivity
from castlist_core.settings import SpeakerSettings

_NOISE = 0.003  # the change that JPEG alone causes in a patch
_MAX_ODDS = 4.0


def score_speaking(
    times: Floats, motion: LipMotion, speech: SpeechActivity | None, settings: SpeakerSettings
) -> Speaking:
    steps = (
        settings.mouth_weight * np.log(motion.mouth + _NOISE)
        - settings.nose_weight * np.log(motion.nose + _NOISE)
        + settings.bias
    )
    near = np.abs(times[:, None] - (times[1:] + times[:-1]) / 2) <= settings.window_seconds / 2
    odds = (near @ steps / near.sum(axis=1).clip(min=1)).clip(-_MAX_ODDS, _MAX_ODDS)
    heard = speech.at(times) > 0.5 if speech else np.ones(len(times), bool)
    states = np.select([~heard | (odds < -settings.speaking_odds), odds > settings.speaking_odds], [-1, 1], 0)
    return Speaking(odds=odds.astype(np.float32), states=states.astype(np.int8))
