import av
import cv2
import numpy as np
import pytest

from castlist.shot_detector.papers.homography_cuts import HomographyCuts, area_ratio
from castlist_core.methods import HomographyCutSettings
from tests.footage import drifting


def cut_frames(pictures, **settings):
    finder = HomographyCuts(HomographyCutSettings(**settings))
    for number, picture in enumerate(pictures):
        finder.add(number, finder.sample(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        assert finder.settled == number
    finder.finish()
    return finder.cuts


@pytest.mark.parametrize(
    ("homography", "ratio"),
    [
        ([[1, 0, 30], [0, 1, -7], [0, 0, 1]], 1),
        ([[0, -1, 0], [1, 0, 0], [0, 0, 1]], 1),
        ([[0.5, 0, 0], [0, 0.25, 0], [0, 0, 1]], 0.125),
        ([[-2, 0, 0], [0, -2, 0], [0, 0, -2]], 1),
        ([[-1, 0, 0], [0, 1, 0], [0, 0, 1]], -1),
        # A trapezium, half as wide as the frame, whose sides are its height and half of that.
        ([[1, 0, 0], [0, 1, 0], [1 / 160, 0, 1]], 0.5 * 0.75),
        ([[1, 0, 0], [0, 1, 0], [-1 / 80, 0, 1]], 0),
    ],
    ids=["shift", "turn", "shrink", "multiple", "mirror", "perspective", "torn"],
)
def test_the_area_ratio_is_that_of_the_mapped_frame(homography, ratio):
    assert area_ratio(np.array(homography, float)) == pytest.approx(ratio)


def test_cuts_are_where_no_homography_fits():
    assert cut_frames(drifting(1, 10) + drifting(2, 2) + drifting(3, 10)) == [10, 12]


def test_a_pan_is_no_cut():
    assert cut_frames(drifting(1, 15, speed=10)) == []


def test_a_homography_that_shrinks_the_frame_past_the_threshold_is_a_cut():
    [picture] = drifting(1, 1)
    height, width = picture.shape[:2]
    zoom = cv2.getRotationMatrix2D((width / 2, height / 2), 0, 0.95)  # 0.9025 of the area
    pictures = [picture, cv2.warpAffine(picture, zoom, (width, height), borderMode=cv2.BORDER_REFLECT)]
    assert cut_frames(pictures, min_area=0.88) == []
    assert cut_frames(pictures, min_area=0.92) == [1]


def test_a_stretch_of_grainy_black_is_one_shot():
    before = drifting(1, 5)
    black = list(np.random.default_rng(0).integers(0, 8, (10, *before[0].shape), np.uint8))
    assert cut_frames(before + black + drifting(2, 5)) == [5, 15]
