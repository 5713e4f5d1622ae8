import numpy as np
import pytest

from castlist.speaker_detector.thresholds import mouth_differences, speaking_by_thresholds
from castlist_core.media.jpeg import to_jpeg
from castlist_core.methods import LipThresholdSettings

MOUTHS = np.full((4, 9, 2), 47.5 / 95)


def test_a_head_that_shifts_makes_no_difference_and_a_mouth_that_changes_does():
    face = np.random.default_rng(0).integers(0, 200, (96, 96), np.uint8)
    shifted = np.roll(face, (2, -3), (0, 1))
    mouths = MOUTHS.copy()
    mouths[3] = np.nan

    differences = mouth_differences([face, shifted, shifted + 6, face], mouths)

    assert differences == pytest.approx([np.nan, 0, 36, np.nan], abs=0.01, nan_ok=True)


def test_between_the_two_thresholds_there_is_no_answer():
    crops = [to_jpeg(np.full((96, 96), level, np.uint8)) for level in (100, 110, 114, 115)]
    speaking = speaking_by_thresholds(crops, MOUTHS, LipThresholdSettings(speaking=50, silent=5))
    assert speaking.states.tolist() == [0, 1, 0, -1]
