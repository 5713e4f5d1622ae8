import numpy as np
import pytest

from castlist.text_aligner.belonging import BelongingSettings, judge_belonging
from castlist_core.errors import RefusedInput
from castlist_core.records.base import Span
from castlist_core.records.footage import SPEECH_STEP, SpeechActivity
from castlist_core.records.text import ClockCorrection, Shift
from tests.text_aligner.test_clock import PAL_TO_FILM, dialogue, subtitles, timed, video_of


def fit(times, video):
    return timed(subtitles(times), video).alignment.fit


def hearing(video, probability):
    return video.model_copy(update={"speech": SpeechActivity(start=0, probability=probability)})


@pytest.mark.parametrize("seed", range(4))
def test_another_episodes_subtitles_are_refused_by_name(seed):
    with pytest.raises(RefusedInput, match=r"episode\.srt: .* do not fit the speech .* another episode"):
        fit(dialogue(seed + 100, 400), video_of(dialogue(seed, 400)))


@pytest.mark.parametrize("seed", range(10))
def test_a_short_wrong_text_is_not_vouched_for_and_a_right_one_is(seed):
    spoken = dialogue(seed, 25)
    assert fit(dialogue(seed + 100, 25), video_of(spoken)) <= 0
    assert fit(spoken, video_of(spoken)) >= 4


def test_a_doubtful_text_gets_a_note_and_a_right_one_none():
    spoken = dialogue(0, 60)
    assert "fit the speech poorly" in timed(subtitles(dialogue(100, 60)), video_of(spoken)).notes[-1]
    assert not timed(subtitles(spoken), video_of(spoken)).notes


def test_one_cue_says_little():
    spoken = dialogue(0, 40)
    assert all(-2 < fit(spoken[at : at + 1], video_of(spoken)) < 1 for at in range(0, 40, 5))


def test_a_fit_that_took_a_search_is_worth_less():
    spoken = dialogue(0, 14)
    speech, turns = video_of(spoken).speech, subtitles(spoken).turns
    found = ClockCorrection(rate=PAL_TO_FILM, shifts=(Shift(start=0, seconds=40),))
    searched, stated = (
        judge_belonging(turns, turns, clock, speech, BelongingSettings()) for clock in (found, None)
    )
    assert searched.fit < stated.fit - 3


@pytest.mark.parametrize("part", [np.s_[:150], np.s_[150:], np.s_[::2]], ids=["first", "second", "alternate"])
def test_subtitles_for_half_of_the_lines_fit(part):
    spoken = dialogue(0, 300)
    assert fit(spoken[part], video_of(spoken)) > 4


@pytest.mark.parametrize("seed", range(5))
def test_loose_subtitles_fit_over_laughter_and_music(seed):
    random, spoken = np.random.default_rng(seed), dialogue(seed, 300)
    cues = spoken[random.random(300) > 0.15]
    cues = np.sort((cues + random.normal((-0.15, 0.3), 0.4, cues.shape)).ravel()).reshape(-1, 2)
    video = video_of(spoken)
    heard = video.speech.probability
    laughter, music = np.repeat(random.random((2, len(heard) // 30 + 1)) < 0.3, 30, axis=1)[:, : len(heard)]
    assert fit(cues, hearing(video, np.maximum(heard * ~music, 0.9 * laughter))) > 0


@pytest.mark.parametrize("share", [0.04, 0.97])
def test_a_detector_that_hears_almost_nothing_or_everything_refuses_no_text(share):
    spoken = dialogue(0, 300)
    video = video_of(spoken)
    noise = np.repeat(np.random.default_rng(0).random(round(video.seconds)) < share, round(1 / SPEECH_STEP))
    assert fit(spoken, hearing(video, noise.astype(float))) == 0


def test_cues_in_a_damaged_stretch_do_not_count():
    spoken = dialogue(0, 300)
    video = video_of(spoken)
    heard = video.speech.probability.copy()
    heard[round(100 / SPEECH_STEP) :] = 0
    damaged = hearing(video, heard).model_copy(update={"damaged": (Span(start=100, end=video.seconds),)})
    assert fit(spoken, damaged) > 4


def test_without_sound_speech_or_cues_there_is_no_telling():
    spoken = dialogue(0)
    video = video_of(spoken)
    assert fit(spoken, video.model_copy(update={"speech": None})) is None
    assert fit(spoken, hearing(video, video.speech.probability * 0)) is None
    assert timed(subtitles(spoken).model_copy(update={"turns": ()}), video).alignment.fit is None
