"""Speaking, silent or no answer, for each look of a track."""

import numpy as np

from castlist.speaker_detector.lips import lip_gap, local_mean
from castlist_core.records.arrays import Floats
from castlist_core.records.faces import Speaking
from castlist_core.records.footage import SpeechActivity
from castlist_core.settings import SpeakerSettings

_STILL = 0.002  # face heights: the mesh's own jitter, under which less motion means nothing
_MAX_ODDS = 2.0


def score_speaking(
    times: Floats, landmarks: Floats, speech: SpeechActivity | None, settings: SpeakerSettings
) -> Speaking:
    motion = local_mean(times, np.abs(np.diff(lip_gap(landmarks))), settings.window_seconds)
    odds = np.nan_to_num(np.log((motion + _STILL) / (settings.lip_motion + _STILL))).clip(-_MAX_ODDS, _MAX_ODDS)
    heard = speech.at(times) > 0.5 if speech else np.ones(len(times), bool)
    states = np.select([~heard | (odds < -settings.speaking_odds), odds > settings.speaking_odds], [-1, 1], 0)
    return Speaking(odds=odds.astype(np.float32), states=states.astype(np.int8))
