import cv2
import numpy as np
import pytest

from castlist.landmark_descriptor.papers.cascade import (
    CascadeSettings,
    displaced,
    features_of,
    finder,
    principal_axes,
    ridge_regression,
    train,
)
from castlist.landmark_descriptor.papers.sift import sift_at
from castlist_core.errors import RefusedInput
from castlist_core.records.base import pack
from castlist_core.records.finders import FinderFile, read_finder
from castlist_core.settings import Method

SHAPE = np.random.default_rng(0).uniform(0.3, 0.7, (68, 2)).astype(np.float32)
TEXTURE = cv2.resize(
    np.random.default_rng(1).integers(0, 256, (16, 16), np.uint8), (192, 192), interpolation=cv2.INTER_CUBIC
)
CENTRE = np.array([[0.5, 0.5]])


def shifted_faces(count, seed):
    shifts = np.random.default_rng(seed).integers(-5, 6, (count, 2))
    return np.array([np.roll(TEXTURE, shift, axis=(1, 0)) for shift in shifts]), SHAPE + shifts[:, None] / 192


@pytest.fixture(scope="module")
def model():
    return train(*shifted_faces(30, seed=2), CascadeSettings(stages=1))


def test_sift_is_upright_so_an_edge_falls_in_the_bin_of_its_direction():
    edge = np.zeros((192, 192), np.uint8)
    edge[:, 96:] = 200
    bins = [sift_at(crop, CENTRE).reshape(16, 8).sum(axis=0).argmax() for crop in (edge, np.rot90(edge))]
    assert bins == [0, 2]


@pytest.mark.parametrize(("pixels_away", "seen"), [(5, True), (20, False)])
def test_sift_sees_about_a_tenth_of_the_face(pixels_away, seen):
    crop = np.zeros((192, 192), np.uint8)
    crop[:, 96 + pixels_away :] = 200
    assert sift_at(crop, CENTRE).any() == seen


def test_a_point_outside_the_crop_is_described_at_its_edge():
    outside, edge = sift_at(TEXTURE, np.array([[7.0, 0.5], [1.0, 0.5]]))
    assert edge.any()
    assert outside.tolist() == edge.tolist()


def test_ridge_in_batches_is_least_squares_with_a_row_for_each_penalty():
    rows = np.random.default_rng(0).normal(size=(20, 5)).astype(np.float32)
    x, y, penalties = rows[:, :3], rows[:, 3:], np.array([9.0, 4.0, 0.0])
    expected = np.linalg.lstsq(np.vstack([x, np.diag([3, 2, 0])]), np.vstack([y, np.zeros((3, 2))]))[0]
    weights = ridge_regression([(x[:7], y[:7]), (x[7:], y[7:])], penalties, outputs=2)
    assert weights == pytest.approx(expected, abs=1e-5)


def test_pca_keeps_the_99_dimensions_that_vary_most():
    spread = np.diag(np.arange(128))
    centre, axes = principal_axes(np.vstack([128 + spread, 128 - spread]))
    assert centre.tolist() == [128] * 128
    assert np.abs(axes).argmax(axis=0).tolist() == list(range(127, 28, -1))


def test_features_are_each_points_components_in_turn_and_a_bias():
    descriptors = np.full((1, 68, 128), 10, np.uint8)
    descriptors[0, 2, 5] = 138
    features = features_of(descriptors, np.full(128, 10, np.float32), np.eye(128, 99, dtype=np.float32))[0]
    assert {int(i): features[i] for i in np.flatnonzero(features)} == {2 * 99 + 5: 0.25, 6732: 1}


def test_displacements_have_the_set_spread_and_are_the_same_every_time():
    settings = CascadeSettings(shift=0.02, scale_and_turn=0.05)
    shapes = displaced(SHAPE, 2000, settings)
    sizes = np.linalg.norm(shapes[:, 0] - shapes[:, 1], axis=1) / np.linalg.norm(SHAPE[0] - SHAPE[1])
    assert shapes.mean(axis=1).std(axis=0) == pytest.approx([0.02, 0.02], rel=0.1)
    assert sizes.std() == pytest.approx(0.05, rel=0.1)
    assert np.array_equal(shapes, displaced(SHAPE, 2000, settings))


def test_a_saved_cascade_finds_points_that_the_mean_shape_misses(model):
    crops, points = shifted_faces(10, seed=3)
    find = finder(read_finder("mine", pack(FinderFile(finder=model)), Method.MARTER))
    error = np.linalg.norm([find(crop) for crop in crops] - points, axis=2).mean()
    assert error < 0.35 * np.linalg.norm(model.mean_shape - points, axis=2).mean()


@pytest.mark.parametrize(
    "damage",
    [
        lambda weights: weights[1:],
        lambda weights: weights.view(np.int32),
        lambda weights: weights * np.float32("nan"),
        lambda weights: weights + np.float32(1e30),
    ],
    ids=["shape", "type", "nan", "huge"],
)
def test_a_cascade_with_damaged_weights_is_refused(model, damage):
    stage = model.stages[0].model_copy(update={"weights": damage(model.stages[0].weights)})
    content = pack(FinderFile.model_construct(finder=model.model_copy(update={"stages": (stage,)})))
    with pytest.raises(RefusedInput, match=r"mine: .* damaged"):
        read_finder("mine", content, Method.MARTER)
