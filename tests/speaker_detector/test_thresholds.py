import numpy as np
import pytest

from castlist.speaker_detector.papers.thresholds import mouth_difference, speaking_by_thresholds
from castlist_core.media.canonical import NINE
from castlist_core.media.jpeg import to_jpeg
from castlist_core.methods import LipThresholdSettings


def test_a_head_that_shifts_makes_no_difference_and_a_mouth_that_changes_does():
    face = np.random.default_rng(0).integers(0, 200, (96, 96), np.uint8)
    shifted = np.roll(face, (2, -3), (0, 1))
    assert mouth_difference(face, shifted) == pytest.approx(0, abs=0.01)
    assert mouth_difference(face, shifted + 6) == pytest.approx(36, abs=0.01)


def test_between_the_two_thresholds_there_is_no_answer():
    crops = [to_jpeg(np.full((96, 96), level, np.uint8)) for level in (100, 110, 114, 115, 200)]
    landmarks = np.array([*[NINE / 96] * 4, np.full((9, 2), np.nan)])

    speaking = speaking_by_thresholds(crops, landmarks, LipThresholdSettings(speaking=50, silent=5))

    assert speaking.states.tolist() == [0, 1, 0, -1, 0]
