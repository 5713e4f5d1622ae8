import cv2
import numpy as np

from castlist.speaker_detector.lips import lip_motion
from castlist.speaker_detector.speaking import SpeakingScorer
from castlist_core.media.jpeg import to_jpeg
from castlist_core.records.footage import Sound, SpeechActivity
from castlist_core.settings import SpeakerSettings
from tests.footage import scenery

TIMES = np.arange(20) / 10
POINTS = np.tile([(0.38, 0.4), (0.62, 0.4), (0.5, 0.52), (0.42, 0.66), (0.58, 0.66)], (20, 1, 1))


def scored(openings, sound=None, sway=0):
    crops = []
    for look, opening in enumerate(openings):
        face = cv2.ellipse(scenery(1, 192, 192), (96, 128), (14, opening), 0, 0, 360, (10, 10, 10), -1)
        crops.append(to_jpeg(np.roll(face, sway * (look % 2), axis=0)))
    return SpeakingScorer(sound, SpeakerSettings()).score(TIMES, lip_motion(TIMES, crops, POINTS))


def states(*arguments, **options):
    return set(scored(*arguments, **options).states)


def voice(levels, heard=1.0):
    """A tone whose loudness steps with the looks."""
    samples = np.repeat(levels, 1600)[800:] * np.sin(np.arange(1600 * len(levels) - 800) * 0.4)
    return Sound(
        samples=samples.astype(np.int16), speech=SpeechActivity(start=0, probability=np.full(70, heard))
    )


def test_a_mouth_that_opens_and_closes_is_speaking():
    assert states([2, 9] * 10) == {1}


def test_a_nodding_head_with_a_still_mouth_is_silent():
    assert states([5] * 20, sway=4) == {-1}


def test_a_moving_mouth_is_silent_while_no_speech_is_heard():
    assert states([2, 9] * 10, voice([0] * 20, heard=0.0)) == {-1}


def test_a_mouth_in_step_with_the_sound_scores_higher_than_one_out_of_step():
    openings = np.array([2, 2, 6, 6] * 5)
    in_step, out_of_step = (scored(openings.tolist(), voice(np.roll(openings, lag) ** 4)) for lag in (0, 1))
    assert in_step.odds.mean() > out_of_step.odds.mean() + 1
