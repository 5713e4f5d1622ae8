import itertools

import numpy as np
import pytest

from benchmarks.synthetic import Episode
from castlist.namer.answers import Answer
from castlist.namer.joint.beliefs import Choices, Lines, believe
from castlist_core.records.footage import SpeechActivity


def conversation(seed=0):
    episode = Episode(seed)
    for _ in range(4):
        episode.shot("Ann", line="Ann")
        episode.shot("Ann", "Bo", line="Bo")
    return episode


@pytest.mark.parametrize("seed", range(5))
def test_a_listener_keeps_their_name_while_another_speaks(seed):
    episode = conversation(seed)
    episode.shot("Bo", line="Ann")
    episode.shot("Ann")
    assert episode.names() == episode.truth


def test_a_sound_track_with_no_speech_leaves_it_to_the_lips():
    episode = conversation()
    answers = episode.answers(SpeechActivity(start=0, probability=np.zeros(1000)))
    assert [answer.name for answer in answers] == episode.truth


def test_a_guest_with_one_line_is_named():
    episode = conversation()
    episode.shot("Ann", "Courier", line="Courier")
    assert episode.names() == episode.truth


def test_an_extra_is_given_no_name():
    episode = conversation()
    episode.shot("Ann", "extra", line="Ann")
    assert episode.names()[-2:] == ["Ann", None]
    assert episode.answers()[-1].confidence > 0.9


def test_a_listener_in_many_reaction_shots_does_not_take_the_speakers_name():
    episode = Episode()
    for _ in range(60):
        episode.shot("Ann", line="Ann")
    for _ in range(25):
        episode.shot("listener", line="Ann")
    assert set(episode.names()[60:]) == {None}


def test_a_line_spoken_off_screen_names_no_face():
    episode = conversation()
    episode.shot("Narrator", line="Narrator", off_screen=True)
    assert episode.names()[-1] is None


def test_two_faces_in_one_frame_never_share_a_name():
    episode = conversation()
    episode.looks["twin"] = episode.looks["Ann"]
    episode.shot("Ann", "twin", line="Ann")
    assert episode.names()[-2:].count("Ann") == 1


def test_a_track_carries_the_lines_it_spoke_or_the_track_it_matches():
    episode = conversation()
    episode.shot("Bo")
    answers = episode.answers()
    assert (answers[2].lines, answers[2].match) == ((1,), None)
    assert answers[-1].lines == ()
    assert answers[-1].match in (2, 5, 8, 11)


def test_two_candidates_for_one_line_are_both_left_unnamed_with_it_as_runner_up():
    episode = conversation()
    episode.shot("one", "other", line="Courier")
    pair = episode.answers()[-2:]
    assert [(answer.name, answer.runners_up[0][0]) for answer in pair] == [(None, "Courier")] * 2
    chances = [answer.runners_up[0][1] for answer in pair]
    assert chances[0] == pytest.approx(chances[1], abs=0.1)
    assert max(answer.confidence for answer in pair) < 0.8, "review shows both"


def test_an_unknown_person_is_one_group_across_shots():
    episode = conversation()
    for stranger in ("nurse", "porter", "nurse"):
        episode.shot(stranger)
    nurse, porter, again = episode.answers()[-3:]
    assert nurse.group == again.group != porter.group


def test_a_view_that_cannot_be_matched_is_not_surely_a_newcomer():
    episode = conversation()
    episode.shot("Ann", quality=0.05)
    answer = episode.answers()[-1]
    assert answer.name == "Ann" or answer.confidence < 0.8


def test_with_no_text_every_face_is_unknown():
    episode = Episode()
    episode.shot("Ann", "Bo")
    assert episode.names() == [None, None]


def test_no_faces_need_no_answers():
    episode = Episode()
    episode.shot(line="Ann")
    assert episode.answers() == []


@pytest.mark.parametrize("shape", [(4, 1), (1, 3)])
def test_beliefs_are_the_exact_probabilities_where_the_choices_form_no_loop(shape):
    odds = np.random.default_rng(3).normal(size=shape) * 2
    groups, names = shape
    exact, total = np.zeros(shape), 0.0
    for choice in itertools.product(range(-1, names), repeat=groups):
        taken = [(group, name) for group, name in enumerate(choice) if name >= 0]
        if len({name for _, name in taken}) == len(taken):
            total += (weight := np.exp(sum(odds[cell] for cell in taken)))
            for cell in taken:
                exact[cell] += weight
    none = np.zeros(0, int)
    unlinked = np.zeros((groups, 1), int), np.full((groups, 1), -np.inf)

    beliefs = believe(
        Choices(np.zeros(groups), odds, np.zeros(shape), *unlinked, none, Lines(*[none] * 6, 0), 1)
    )

    assert beliefs.names[:, :-1] == pytest.approx(exact / total, abs=1e-3)


def ensemble(seed=0):
    episode = Episode(seed)
    for _ in range(3):
        for speaker, listener in itertools.permutations(("Ann", "Bo", "Cy", "Di"), 2):
            episode.shot(speaker, listener, line=speaker)
    return episode


@pytest.mark.parametrize("seed", range(3))
def test_people_who_all_look_alike_are_still_told_apart(seed):
    episode, wig = ensemble(seed), np.random.default_rng(9).normal(size=128) / 128**0.5
    for sighting in episode.sightings:
        sighting.faces[:] = (sighting.faces + wig) / np.linalg.norm(sighting.faces + wig)
    for person in "Ann", "Bo":
        episode.shot(person)
        episode.sightings[-1].faces[:] = episode.sightings[episode.truth.index(person)].faces

    assert episode.names() == episode.truth


def test_lines_give_a_second_look_the_same_name():
    episode = ensemble()
    episode.looks["Ann"] = 0.55 * episode.looks["Ann"] + 0.83 * episode.random.normal(size=128)
    for _ in range(6):
        episode.shot("Ann", "Bo", line="Ann")

    assert episode.names() == episode.truth


def test_lines_keep_two_lookalikes_apart():
    episode = ensemble()
    episode.looks["Eve"] = 0.65 * episode.looks["Ann"] + 0.76 * episode.random.normal(size=128)
    for _ in range(8):
        episode.shot("Eve", line="Eve")

    assert episode.names() == episode.truth


def test_a_view_that_cannot_be_matched_is_uncertain_and_no_sure_newcomer():
    episode = ensemble()
    episode.shot("Ann", quality=0.15)
    episode.shot("Bo", line="Bo")

    assert episode.answers()[-2].confidence < 0.8


def test_a_face_that_talks_through_every_line_takes_no_name():
    episode = Episode()
    for speaker in ["Ann", "Ann", "Bo", "Ann", "Cy", "Ann", "Bo"]:
        episode.shot(speaker, "signer", line=speaker)
        episode.sightings[-1].odds[:] = 2.5

    assert episode.names() == [None if person == "signer" else person for person in episode.truth]


def test_one_line_that_nothing_vouches_for_gives_no_sure_name():
    episode = Episode()
    episode.fit = 0.0
    for shot in range(20):
        episode.shot("Ann", line="Ann" if shot == 0 else None)

    assert max(answer.confidence for answer in episode.answers() if answer.name) < 0.8


@pytest.mark.parametrize("is_right", [True, False])
def test_where_the_sound_cannot_vouch_for_a_text_the_lips_must(is_right):
    episode = Episode()
    episode.fit, order = 0.0, ["Ann", "Bo", "Cy"] * 8
    episode.random.shuffle(order)
    for speaker in order:
        episode.shot(speaker, line=speaker)
    if not is_right:
        episode.turns = [
            t.model_copy(update={"speakers": (n,)}) for t, n in zip(episode.turns, sorted(order), strict=True)
        ]

    assert (max(answer.confidence * bool(answer.name) for answer in episode.answers()) >= 0.8) == is_right


def test_a_withheld_name_is_no_sign_of_nobody():
    withheld = Answer("Ann", 0.6, (("Bo", 0.3),), group=0).withheld_under(0.9)

    assert (withheld.name, withheld.confidence) == (None, pytest.approx(0.1))
