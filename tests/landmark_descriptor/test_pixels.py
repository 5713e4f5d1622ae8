import cv2
import numpy as np
import pytest

from castlist.landmark_descriptor.clothing import clothing_histograms
from castlist.landmark_descriptor.pixels import circle, pixel_descriptor
from castlist_core.media.canonical import NINE, canonical_face
from castlist_core.media.jpeg import to_jpeg
from tests.footage import scenery


def described(crop, landmarks):
    return pixel_descriptor(canonical_face(crop[..., 0], landmarks), circle(step=1))


def test_each_of_13_parts_has_zero_mean_and_unit_variance():
    parts = described(scenery(1, 96, 96), NINE / 96).reshape(149, 13) * np.sqrt(149 * 13)
    assert (parts.mean(axis=0), parts.std(axis=0)) == (pytest.approx(0, abs=1e-4), pytest.approx(1, abs=1e-3))


def test_the_descriptor_outlasts_an_affine_map_and_a_change_of_light():
    face, skew = scenery(1, 96, 96), np.array([[1.1, 0.15, -12], [-0.1, 0.95, 6]])
    moved = cv2.warpAffine(face, skew, (96, 96)) // 2 + 40
    landmarks = (NINE @ skew[:, :2].T + skew[:, 2]) / 96

    assert np.linalg.norm(described(moved, landmarks) - described(face, NINE / 96)) < 0.15
    assert np.linalg.norm(described(scenery(2, 96, 96), NINE / 96) - described(face, NINE / 96)) > 1


def test_clothing_is_counted_in_16_bins_a_channel():
    torso = np.full((48, 48, 3), 40, np.uint8)
    torso[32:] = 200

    histograms = clothing_histograms([to_jpeg(torso), b""])

    assert histograms.lengths.tolist() == [2, 0]
    assert histograms.bins.tolist() == [(luma // 16 * 16 + 8) * 16 + 8 for luma in (40, 200)]
    assert histograms.shares == pytest.approx([2 / 3, 1 / 3], abs=1e-3)
