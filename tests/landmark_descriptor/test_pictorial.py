"""The pictorial structure: each algorithm against a small case or brute force, then all of them together."""

from itertools import product

import cv2
import numpy as np
import pytest
from scipy.stats import norm

from castlist.landmark_descriptor.papers import pictorial
from castlist.landmark_descriptor.papers.pictorial import boosting, haar, trees
from castlist.landmark_descriptor.papers.pictorial.search import TreeSearch, distance_transform
from castlist.landmark_descriptor.papers.pictorial.training import TrainingSettings, learn
from castlist_core.errors import UnreadableRecord
from castlist_core.records.base import pack, unpack, validate
from castlist_core.records.pictorial import GRID, WINDOW, PictorialStructure, Tree

QUICK = TrainingSettings(
    variants=120, trials=20, boosting=boosting.BoostingSettings(rounds=20, features=150, examples=200)
)
FACE = np.array(
    [[66, 80], [87, 80], [105, 80], [126, 80], [84, 112], [96, 104], [108, 112], [78, 132], [114, 132]]
)


@pytest.mark.parametrize("seed", range(3))
def test_the_distance_transform_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    scores, across, down = rng.normal(0, 5, (4, 6)), rng.random((6, 3)) * 9, rng.random((4, 5)) * 9
    expected = [
        [max(scores[v, u] - across[u, x] - down[v, y] for v, u in np.ndindex(4, 6)) for x in range(3)]
        for y in range(5)
    ]
    assert distance_transform(scores, across, down) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("seed", range(4))
def test_the_search_finds_the_best_of_all_placements(seed):
    rng = np.random.default_rng(seed)
    tree = Tree(
        share=0.4,
        order=np.array([2, 0, 3, 1]),
        parents=np.array([2, 0, -1, 2]),
        offsets=rng.normal(0, 2, (4, 2)),
        variances=rng.uniform(0.5, 3, (4, 2)),
    )
    regions = [np.array([first, first + np.array([3, 2])]) for first in rng.integers(0, 4, (4, 2))]
    appearances = rng.normal(0, 3, (4, 2, 3))
    shapes = np.array(list(product(*(product(range(*r[:, 0]), range(*r[:, 1])) for r in regions))))
    scores = np.log(0.4)
    for point, parent in enumerate(tree.parents):
        x, y = (shapes[:, point] - regions[point][0]).T
        mean = tree.offsets[point] + (shapes[:, parent] if parent >= 0 else 0)
        density = norm.logpdf(shapes[:, point], mean, np.sqrt(tree.variances[point])).sum(axis=1)
        scores = scores + appearances[point, y, x] + density

    found = TreeSearch(tree, regions).best(list(appearances))

    assert found.score == pytest.approx(scores.max(), abs=1e-4)
    assert found.cells.tolist() == shapes[scores.argmax()].tolist()


@pytest.mark.parametrize("pattern", haar.PATTERNS)
def test_a_haar_response_is_the_weighted_sum_of_its_boxes_means(pattern):
    picture = np.random.default_rng(0).integers(0, 9, (GRID + WINDOW - 1,) * 2, np.uint8)
    integral = cv2.integral(picture).astype(np.float32)
    feature = haar.Features.of(np.array(pattern), origins=np.array([[4, 1]]), boxes=np.array([[3, 2]]))
    window = picture[7 + 1 :, 10 + 4 :]
    expected = sum(
        weight * window[2 * row : 2 * row + 2, 3 * column : 3 * column + 3].mean()
        for (row, column), weight in np.ndenumerate(pattern)
    )
    examples = haar.Examples(np.stack([0 * integral, integral]), np.array([1]), np.array([[10, 7]]))

    responses = [
        (feature.matrix() @ haar.windows_in(integral, np.array([[8, 6], [11, 8]])))[0, -1],
        (feature.matrix() @ examples.windows(np.array([0]))).item(),
        examples.responses(feature.corners[0], feature.factors[0]).item(),
    ]

    assert responses == pytest.approx([expected] * 3, abs=0.01)


def test_a_round_chooses_the_feature_and_threshold_that_part_the_classes():
    responses = np.array([[1.0, 5, 2, 6, 3, 4], [7, 7, 7, 7, 7, 7], [9, 8, 5, 4, 1, 0]])
    feature, threshold = boosting.best_split(responses, np.arange(6) < 3)
    assert feature == 2
    assert 4 < threshold < 5


def test_a_stump_votes_the_log_ratio_of_the_weights_on_each_side():
    above, positive = np.array([[0, 0, 1, 1], [0, 1, 0, 1]], bool)
    votes = boosting.stump_votes(above, positive, np.array([0.4, 0.2, 0.1, 0.3]))
    assert votes == pytest.approx(np.log([1 / 2, 3]), abs=0.01)


def test_the_weight_of_a_bag_goes_to_the_member_that_looks_best():
    # The bag's mean ratio is 4, so it weighs 1/2, split 7 to 1. The negatives weigh 2/2 and 1/2.
    weights = boosting.example_weights(np.log([7, 1, 4, 1]), np.array([[0, 1]]))
    assert weights == pytest.approx(np.array([7 / 16, 1 / 16, 1, 1 / 2]) / 2)


def test_em_recovers_a_known_mixture_of_trees():
    rng = np.random.default_rng(0)

    def draw(count, parents, offset):
        shapes = rng.normal(offset, [[1], [2], [2], [2]], (count, 4, 2))
        for point in (1, 2, 3):
            shapes[:, point] += shapes[:, parents[point]]
        return shapes

    known = [(300, [-1, 0, 1, 2], -9), (600, [-1, 0, 0, 0], 0), (1100, [-1, 0, 1, 1], 9)]
    mixture = trees.fit_mixture(np.vstack([draw(*component) for component in known]), 3)

    for tree, (count, parents, offset) in zip(sorted(mixture, key=lambda t: t.share), known, strict=True):
        assert tree.share == pytest.approx(count / 2000, abs=0.01)
        assert tree.parents.tolist() == parents
        assert tree.offsets == pytest.approx(offset, abs=0.35)
        assert tree.variances - trees.LEAST_VARIANCE == pytest.approx(
            np.c_[[1, 4, 4, 4], [1, 4, 4, 4]], rel=0.25
        )


def drawn_faces(count, seed):
    rng = np.random.default_rng(seed)
    points = FACE + rng.uniform(-12, 12, (count, 1, 2)) + rng.normal(0, 1, (count, 9, 2))
    crops = rng.integers(130, 170, (count, 192, 192), np.uint8)
    for crop, face in zip(crops, points.round().astype(int).tolist(), strict=True):
        for start, end in [(0, 1), (2, 3), (4, 5), (5, 6), (7, 8)]:
            cv2.line(crop, face[start], face[end], 30, 5)
    return crops, (points + 0.5) / 192


@pytest.fixture(scope="module")
def model():
    return learn(*drawn_faces(30, seed=0), QUICK)


def test_a_saved_finder_places_the_points_of_new_faces(model):
    crops, points = drawn_faces(10, seed=1)
    find = pictorial.finder(unpack(pack(model), PictorialStructure))
    pixels = np.linalg.norm([find(crop) for crop in crops] - points, axis=2) * 192
    assert pixels.mean() < 3


def test_a_crop_without_a_face_is_rejected(model):
    found = pictorial.finder(model)(np.full((192, 192), 150, np.uint8))
    assert found.shape == (9, 2)
    assert np.isnan(found).all()


def test_training_twice_gives_the_same_finder(model):
    assert pack(learn(*drawn_faces(30, seed=0), QUICK)) == pack(model)


@pytest.mark.parametrize(
    ("path", "damage"),
    [
        (["parts"], lambda parts: parts[:8]),
        (["trees"], lambda _: []),
        (["least_score"], lambda _: np.nan),
        (["parts", 0, "region"], lambda region: region + GRID),
        (["parts", 0, "region"], lambda region: region[::-1]),
        (["parts", 0, "classifier", "corners"], lambda corners: corners + (WINDOW + 1) ** 2),
        (["parts", 0, "classifier", "corners"], lambda corners: corners.astype(float)),
        (["parts", 0, "classifier", "votes"], lambda votes: votes[1:]),
        (["parts", 0, "classifier", "factors"], lambda factors: factors * np.nan),
        (["trees", 0, "variances"], np.zeros_like),
        (["trees", 0, "order"], np.zeros_like),
        (["trees", 0, "order"], lambda order: order[::-1]),
        (["trees", 0, "parents"], lambda parents: np.where(parents < 0, -1, np.arange(9))),
    ],
)
def test_a_damaged_finder_is_refused(model, path, damage):
    fields = holder = model.model_dump()
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = damage(holder[path[-1]])
    with pytest.raises(UnreadableRecord):
        validate(fields, PictorialStructure)
