from itertools import permutations
from xml.etree import ElementTree

import numpy as np
import pytest

from castlist.lab.evaluation.marter import ExemplarAccuracy, co_occurrence_svg, exemplar_accuracy
from castlist.namer.papers.co_occurrence import CoOccurrence
from castlist.namer.papers.face_space import FaceSpace
from castlist.namer.papers.marter import match_by_size, name_by_co_occurrence
from castlist.namer.papers.scenes_to_shots import shots_touched
from castlist.namer.settings import MarterSettings
from castlist.namer.sightings import Sighting
from castlist_core.records.base import Span
from castlist_core.records.footage import Scan
from castlist_core.records.spans import between
from castlist_core.records.text import AlignedText, Alignment, Scene

SHOTS = between([0, 10, 20, 30, 40])
SCAN = Scan.model_construct(shots=SHOTS)


def scene(start, end, *characters):
    return Scene(start=start, end=end, heading="", characters=characters)


def script(*scenes):
    return AlignedText(turns=(), scenes=scenes, alignment=Alignment(matched=1))


def track(shot, *levels):
    """Each face is one level throughout, so that distances can be worked out by eye."""
    looks, nothing = np.arange(len(levels)), np.zeros(0)
    faces = np.repeat(np.array(levels, np.uint8)[:, None], 128, axis=1)
    return Sighting("", shot, looks, nothing, 1, nothing, looks, faces, nothing, None, (), nothing, nothing)


def names(tracks, text):
    return [answer.name for answer in name_by_co_occurrence(tracks, text, SCAN)]


ANN_ALONE = script(scene(1, 39, "Ann"))
ANN_WITH_BO_THEN_CY = script(scene(1, 15, "Ann", "Bo"), scene(21, 29, "Ann", "Cy"), scene(31, 39, "Bo"))


@pytest.mark.parametrize(
    ("start", "end", "shots"),
    [(12, 13, [1]), (9, 21, [0, 1, 2]), (10, 20, [1]), (-5, 3, [0]), (35, 99, [3]), (50, 60, [])],
)
def test_a_scene_grows_to_every_shot_that_it_touches(start, end, shots):
    assert list(shots_touched(Span(start=start, end=end), SHOTS)) == shots


def test_co_occurrence_is_the_share_of_a_rows_time_in_scenes_that_hold_both():
    found = CoOccurrence.of(ANN_WITH_BO_THEN_CY.scenes, SHOTS)
    assert found.names == ("Ann", "Bo", "Cy")
    assert found.shares == pytest.approx(
        np.array([[3 / 6, 2 / 6, 1 / 6], [2 / 5, 3 / 5, 0], [1 / 2, 0, 1 / 2]])
    )
    assert found.shots == ({0, 1, 2}, {0, 1, 3}, {2})


def test_a_shot_in_two_scenes_counts_once_and_joins_no_casts():
    found = CoOccurrence.of([scene(1, 12, "Ann", "Bo"), scene(15, 18, "Ann", "Cy")], SHOTS)
    assert found.shares[0] == pytest.approx([2 / 5, 2 / 5, 1 / 5])
    assert found.shares[1, 2] == 0


def test_someone_whose_scene_is_past_the_end_of_the_video_is_left_out():
    assert CoOccurrence.of([scene(1, 2, "Ann"), scene(50, 60, "Bo")], SHOTS).names == ("Ann",)


@pytest.mark.parametrize("seed", range(20))
def test_no_order_of_the_clusters_has_a_smaller_chi_squared_distance(seed):
    chance = np.random.default_rng(seed)
    shares = chance.dirichlet(np.ones(5))
    sizes = chance.integers(1, 12, chance.integers(2, 6))

    def distance(order):
        histogram = np.zeros(5)
        histogram[list(order)] = sizes / sizes.sum()
        return ((histogram - shares) ** 2 / (histogram + shares)).sum()

    least = min(map(distance, permutations(range(5), len(sizes))))
    assert distance(match_by_size(sizes.tolist(), shares)) == pytest.approx(least)


def test_the_largest_cluster_is_the_character_even_beside_a_constant_companion():
    found = CoOccurrence.of(ANN_WITH_BO_THEN_CY.scenes, SHOTS)
    assert [found.names[other] for other in found.company(2)] == ["Cy", "Ann"]


def test_a_track_gets_the_majority_of_its_faces_names_over_all_clusterings():
    ann, bo, cy = 10, 100, 200
    tracks = [
        track(0, *[ann] * 6),
        track(1, *[bo] * 4, ann),
        track(2, ann),
        track(2, cy, cy),
        track(3, *[bo] * 5),
    ]
    answers = name_by_co_occurrence(tracks, ANN_WITH_BO_THEN_CY, SCAN)
    assert [answer.name for answer in answers] == ["Ann", "Bo", "Ann", "Cy", "Bo"]
    assert [answer.confidence for answer in answers] == pytest.approx([1, 0.8, 1, 1, 1])


def test_the_exemplar_is_the_face_nearest_the_centre():
    answers = name_by_co_occurrence([track(0, 10), track(1, 24, 90), track(2, 0)], ANN_ALONE, SCAN)
    assert [answer.exemplar for answer in answers] == [None, "Ann", None]


@pytest.mark.parametrize("faces", [1, 4])
def test_with_fewer_distinct_faces_than_characters_the_greatest_share_is_named(faces):
    text = script(scene(1, 9, "Ann", "Bo", "Cy"), scene(11, 19, "Ann"))
    [answer] = name_by_co_occurrence([track(1, *[50] * faces)], text, SCAN)
    assert (answer.name, answer.confidence) == ("Ann", 1)


def test_a_track_with_no_face_or_in_no_scene_has_no_name():
    assert names([track(0), track(0, 5), track(3, 5)], script(scene(1, 9, "Ann"))) == [None, "Ann", None]
    assert names([track(0)], ANN_ALONE) == [None]
    assert names([], ANN_ALONE) == []


@pytest.mark.parametrize("text", [script(), script(scene(1, 39, "Ann", "Bo"))], ids=["none", "no headings"])
def test_a_script_that_tells_nobody_apart_names_nobody(text):
    answers = name_by_co_occurrence([track(0, 1, 2, 3), track(1, 200)], text, SCAN)
    assert [(answer.name, answer.confidence) for answer in answers] == [(None, 0)] * 2


def test_components_from_a_sample_keep_the_distances_between_all_faces():
    faces = FaceSpace.of([track(0, 0, 10, 20), track(1), track(2, 50, 90)], MarterSettings(sampled_faces=2))
    distances = np.linalg.norm(faces.points - faces.points[0], axis=1) / np.sqrt(128)
    assert distances == pytest.approx([0, 10, 20, 50, 90], abs=1e-3)
    assert faces.tracks.tolist() == [0, 0, 0, 2, 2]


def test_a_cluster_is_right_at_k_if_one_of_its_k_nearest_known_faces_is():
    text = script(scene(1, 9, "Ann"), scene(11, 19, "Bo"), scene(21, 29, "Cy"))
    tracks = [track(0, 50), track(0, 49, 51), track(1, *[50] * 7), track(1, 0, 100), track(2, 50)]
    accuracy = exemplar_accuracy(
        tracks, text, SCAN, [None, "Ann", None, "Bo", None], [False, True, True, True, False]
    )
    assert accuracy == ExemplarAccuracy({1: 0.5, 5: 0.5, 10: 1, 20: 1}, chance=1 / 3, exemplars=2)


def test_with_no_exemplars_every_share_is_zero():
    assert exemplar_accuracy([], script(), SCAN, [], []) == ExemplarAccuracy({1: 0, 5: 0, 10: 0, 20: 0}, 0, 0)


def texts_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_the_picture_gives_each_share_as_a_percentage():
    assert texts_of(co_occurrence_svg(ANN_WITH_BO_THEN_CY, SCAN))[-7:] == [
        "50",
        "33",
        "17",
        "40",
        "60",
        "50",
        "50",
    ]
    assert texts_of(co_occurrence_svg(script(), SCAN))[-1] == "There are no scenes"


def test_a_name_in_the_picture_stays_text():
    texts = texts_of(co_occurrence_svg(script(scene(1, 9, "<b>Ann & Bo</b>\x0bJr")), SCAN))
    assert texts.count("<b>Ann & Bo</b> Jr") == 2
