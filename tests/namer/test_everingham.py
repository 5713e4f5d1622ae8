import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.synthetic import Episode
from castlist.namer.answers import Answer
from castlist.namer.papers.baselines import name_by_prior, name_by_subtitles
from castlist.namer.papers.everingham import Exemplars, nearest_neighbour, propose_exemplars, support_vectors
from castlist.namer.papers.min_min import log_similarities
from castlist.namer.settings import EveringhamSettings
from castlist_core.records.faces import Histograms
from castlist_core.records.text import Turn

UNIT = EveringhamSettings(face_sigma=math.sqrt(0.5), clothing_sigma=0.5, unseen_clothing=0.25)


def track(faces=((0, 0),), clothes=None, start=0.0, states=(0,)):
    """`clothes` has a {bin: share} for each face."""
    episode = Episode()
    episode.shot("anyone")
    clothes = clothes or [{0: 1.0}] * len(faces)
    histograms = Histograms(
        lengths=np.array([len(own) for own in clothes], int),
        bins=np.array([place for own in clothes for place in own], int),
        shares=np.array([share for own in clothes for share in own.values()]),
    )
    return replace(
        episode.sightings[0],
        times=start + np.arange(len(states)),
        states=np.array(states),
        faces=np.array(faces, np.float32),
        clothes=(histograms,),
    )


def line(start, end, *speakers):
    return Turn(start=start, end=end, speakers=speakers, text="")


def test_the_similarity_of_two_faces_is_the_papers_product():
    a, b = track([(0, 0)], [{1: 0.5, 2: 0.5}]), track([(3, 4)], [{2: 0.25, 9: 0.75}])
    # df = 5, and dc = (0.5 + 0.25² / 0.75 + 0.75) / 2 = 2/3.
    assert log_similarities([a], [b], UNIT)[0, 0] == pytest.approx(-5 / 1 - (2 / 3) / 0.5)


def test_a_torso_out_of_the_picture_is_neither_a_match_nor_a_mismatch():
    assert log_similarities([track(clothes=[{}])], [track()], UNIT)[0, 0] == pytest.approx(-0.25 / 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_two_tracks_are_as_similar_as_their_best_pair_by_brute_force(seed):
    random = np.random.default_rng(seed)

    def faces():
        for _ in range(random.integers(1, 5)):
            bins = sorted(random.choice(8, 3, replace=False))
            yield random.normal(size=4), dict(zip(bins, random.dirichlet(np.ones(3)), strict=True))

    def cost(a, b):
        shares = [(a[1].get(place, 0), b[1].get(place, 0)) for place in a[1].keys() | b[1].keys()]
        return math.dist(a[0], b[0]) + sum((p - q) ** 2 / (p + q) for p, q in shares)

    drawn = [list(faces()) for _ in range(6)]
    tracks = [track(*zip(*own, strict=True)) for own in drawn]

    expected = [
        [-min(cost(a, b) for a in first for b in second) for second in drawn[3:]] for first in drawn[:3]
    ]
    assert log_similarities(tracks[:3], tracks[3:], UNIT) == pytest.approx(np.array(expected), abs=1e-4)


@pytest.mark.parametrize(
    ("states", "proposed"),
    [
        ((1, 0, 0, 0), "Ann"),
        ((1, -1, 0, 1), "Ann"),
        ((1, 1, 0, 0), None),
        ((0, 0, 1, 0), None),
        ((0, 0, 0, 1), None),
    ],
)
def test_an_exemplar_collects_exactly_one_name_over_its_speaking_frames(states, proposed):
    turns = [line(0, 0.5, "Ann"), line(0.9, 1.5, "Bo"), line(1.9, 2.5, "Ann", "Bo")]
    assert propose_exemplars([track(states=states)], turns) == [proposed]


def test_the_posterior_is_each_names_best_similarity_over_their_sum():
    tracks = [track([(x, 0)]) for x in (0, 9, 3, 1)]

    *_, answer = nearest_neighbour(Exemplars.of(tracks, ["Ann", "Ann", "Bo", None], UNIT))

    assert (answer.name, answer.match) == ("Ann", 0)
    assert answer.confidence == pytest.approx(math.exp(-1) / (math.exp(-1) + math.exp(-2)))


def test_the_svm_overrules_a_wrong_exemplar_and_the_nearest_neighbour_does_not():
    tracks = [track([(x, 0)]) for x in (0, 0.1, 0.2, 0.3, 0.15, 5, 5.1, 5.2)]
    exemplars = Exemplars.of(tracks, ["Ann"] * 4 + ["Bo"] * 4, UNIT)

    overruled = support_vectors(exemplars, UNIT)

    assert [answer.name for answer in overruled] == ["Ann"] * 5 + ["Bo"] * 3
    assert overruled[4].exemplar == nearest_neighbour(exemplars)[4].name == "Bo"


@pytest.mark.parametrize("classify", [nearest_neighbour, lambda exemplars: support_vectors(exemplars, UNIT)])
@pytest.mark.parametrize("labels", [(None, None), ("Ann", None), ("Ann", "Bo")])
def test_a_track_with_no_described_face_gets_no_answer(classify, labels):
    tracks = [track(), track([(1, 1)]), track(np.zeros((0, 2)))]
    answer = classify(Exemplars.of(tracks, [*labels, None], UNIT))[2]
    assert (answer.name, answer.confidence) == (None, 0)


def test_a_threshold_refuses_the_less_sure():
    answer = Answer("Ann", 0.6, (("Bo", 0.4),), group=0)
    assert answer.withheld_under(0.6) == answer
    assert answer.withheld_under(0.7) == Answer(None, 0, (("Ann", 0.6), ("Bo", 0.4)), group=0)


def test_the_baselines_go_by_who_speaks_most():
    turns = [line(0, 1, "Cy"), line(1.5, 2, "Bo"), line(4, 5, "Bo"), *[line(20, 21, "Ann")] * 3]
    tracks = [track(start=0), track(start=0, states=(0, 0, 0)), track(start=10)]

    assert [answer.name for answer in name_by_subtitles(tracks, turns)] == ["Cy", "Bo", "Ann"]
    assert [(answer.name, answer.confidence) for answer in name_by_prior(tracks, turns)] == [("Ann", 0.5)] * 3
    assert [answer.name for answer in name_by_subtitles(tracks, [])] == [None] * 3
