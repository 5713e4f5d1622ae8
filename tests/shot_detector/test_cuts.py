import av
import cv2
import numpy as np
import pytest

from castlist.shot_detector.cuts import CutFinder, thumbnail
from castlist_core.settings import CutSettings
from tests.footage import RATE, drifting


def cut_frames(pictures):
    finder = CutFinder(CutSettings())
    for number, picture in enumerate(pictures):
        finder.add(number / RATE, thumbnail(av.VideoFrame.from_ndarray(picture, format="bgr24")))
    finder.finish()
    return [round(cut * RATE) for cut in finder.cuts]


def dimmed(pictures, levels):
    return [(picture * level).astype(np.uint8) for picture, level in zip(pictures, levels, strict=True)]


def test_a_cut_falls_on_the_first_frame_of_the_new_shot():
    assert cut_frames(drifting(1, 40) + drifting(2, 30) + drifting(3, 5)) == [40, 70]


def test_a_shot_of_two_frames_is_a_shot():
    assert cut_frames(drifting(1, 30) + drifting(2, 2) + drifting(3, 30)) == [30, 32]


def test_a_cut_between_night_shots_is_found():
    assert cut_frames(dimmed(drifting(1, 30) + drifting(2, 30), [0.2] * 60)) == [30]


def test_a_fast_pan_is_no_cut():
    still = drifting(1, 20, speed=0)
    assert cut_frames(still + drifting(1, 17, speed=20) + still) == []


@pytest.mark.parametrize("strength", [90, 255])
@pytest.mark.parametrize("length", [1, 3])
def test_a_flash_is_no_cut(strength, length):
    pictures = drifting(1, 60)
    for number in range(30, 30 + length):
        pictures[number] = cv2.add(pictures[number], (strength,) * 3)
    assert cut_frames(pictures) == []


def test_a_fade_through_black_is_one_boundary():
    levels = [1] * 20 + list(np.linspace(1, 0, 15)) + [0] * 5 + list(np.linspace(0, 1, 15)) + [1] * 20
    (boundary,) = cut_frames(dimmed(drifting(1, 38) + drifting(2, 37), levels))
    assert 34 <= boundary <= 43


def test_a_dissolve_is_one_boundary_near_its_middle():
    shares = np.interp(range(90), [35, 55], [0, 1])
    pairs = zip(drifting(1, 90, speed=0), drifting(2, 90, speed=0), shares, strict=True)
    (boundary,) = cut_frames([cv2.addWeighted(a, 1 - share, b, share, 0) for a, b, share in pairs])
    assert 38 <= boundary <= 52
