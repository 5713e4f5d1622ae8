import itertools

import numpy as np
import pytest

from castlist.namer.casting import Options, cast
from tests.namer.episodes import Episode, conversation


@pytest.mark.parametrize("seed", range(5))
def test_a_listener_keeps_their_name_while_another_speaks(seed):
    episode = conversation(seed)
    episode.shot("Bo", line="Ann")
    episode.shot("Ann")
    assert episode.names() == episode.truth


def test_a_guest_with_one_line_is_named():
    episode = conversation()
    episode.shot("Ann", "Courier", line="Courier")
    assert episode.names() == episode.truth


def test_an_extra_is_given_no_name():
    episode = conversation()
    episode.shot("Ann", "extra", line="Ann")
    assert episode.names()[-2:] == ["Ann", None]
    assert episode.answers()[-1].confidence > 0.9


def test_a_line_spoken_off_screen_names_no_face():
    episode = conversation()
    episode.shot("Narrator", line="Narrator", off_screen=True)
    assert episode.names()[-1] is None


def test_two_faces_in_one_frame_never_share_a_name():
    episode = conversation()
    episode.looks["twin"] = episode.looks["Ann"]
    episode.shot("Ann", "twin", line="Ann")
    assert episode.names()[-2:].count("Ann") == 1


def test_with_no_text_every_face_is_unknown():
    episode = Episode()
    episode.shot("Ann", "Bo")
    assert episode.names() == [None, None]


def test_no_faces_need_no_answers():
    episode = Episode()
    episode.shot(line="Ann")
    assert episode.answers() == []


@pytest.mark.parametrize("shape", [(4, 1), (1, 3)])
def test_casting_gives_the_exact_probabilities_where_the_choices_form_no_loop(shape):
    text = np.random.default_rng(3).normal(size=shape) * 2
    groups, names = shape
    exact, total = np.zeros(shape), 0.0
    for choice in itertools.product(range(-1, names), repeat=groups):
        taken = [(group, name) for group, name in enumerate(choice) if name >= 0]
        if len({name for _, name in taken}) == len(taken):
            total += (weight := np.exp(sum(text[cell] for cell in taken)))
            for cell in taken:
                exact[cell] += weight

    casting = cast(Options(text=text, main=np.zeros(shape), hosts=np.full((groups, groups), -np.inf)))

    assert casting.names == pytest.approx(exact / total, abs=1e-4)
