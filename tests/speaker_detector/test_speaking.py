import cv2
import numpy as np

from castlist.speaker_detector.lips import lip_motion
from castlist.speaker_detector.speaking import score_speaking
from castlist_core.media.jpeg import to_jpeg
from castlist_core.records.footage import SpeechActivity
from castlist_core.settings import SpeakerSettings
from tests.footage import scenery

TIMES = np.arange(20) / 10
POINTS = np.tile([(0.38, 0.4), (0.62, 0.4), (0.5, 0.52), (0.42, 0.66), (0.58, 0.66)], (20, 1, 1))


def states(openings, speech=None, sway=0):
    crops = []
    for look, opening in enumerate(openings):
        face = cv2.ellipse(scenery(1, 192, 192), (96, 128), (14, opening), 0, 0, 360, (10, 10, 10), -1)
        crops.append(to_jpeg(np.roll(face, sway * (look % 2), axis=0)))
    return set(score_speaking(TIMES, lip_motion(TIMES, crops, POINTS), speech, SpeakerSettings()).states)


def test_a_mouth_that_opens_and_closes_is_speaking():
    assert states([2, 9] * 10) == {1}


def test_a_nodding_head_with_a_still_mouth_is_silent():
    assert states([5] * 20, sway=4) == {-1}


def test_a_moving_mouth_is_silent_while_no_speech_is_heard():
    assert states([2, 9] * 10, SpeechActivity(start=0, probability=np.zeros(70))) == {-1}
