import numpy as np
import pytest

from castlist.text_aligner.timing import on_video_clock
from castlist_core.records.footage import SPEECH_STEP, SpeechActivity, Timeline
from castlist_core.records.text import AlignedText, Alignment, Scene, Turn

PAL_TO_FILM = 25 / (24000 / 1001)


def dialogue(seed, count=200):
    """(turns, 2) when lines are really spoken."""
    random = np.random.default_rng(seed)
    steps = np.column_stack([0.15 + random.exponential(1.2, count), random.uniform(0.6, 3.5, count)])
    return steps.ravel().cumsum().reshape(-1, 2)


def video_of(spoken, seed=0, timecode=None):
    """The detector misses a tenth of the lines."""
    times = np.arange(0, spoken[-1, 1] + 3, SPEECH_STEP)
    probability = np.zeros(len(times))
    for start, end in spoken[np.random.default_rng(seed).random(len(spoken)) > 0.1]:
        probability[(times >= start) & (times < end)] = 0.95
    speech = SpeechActivity(start=0, probability=probability)
    return Timeline(seconds=times[-1], frame_rate=25, timecode=timecode, damaged=(), speech=speech)


def subtitles(times):
    """Cues come in a little early and are held late."""
    turns = [
        Turn(start=a - 0.05, end=b + 0.3, speakers=("Ann",), text=str(n)) for n, (a, b) in enumerate(times)
    ]
    scene = Scene(start=turns[0].start, end=turns[-1].end, heading="", characters=())
    return AlignedText(turns=turns, scenes=(scene,), alignment=Alignment(matched=1))


def timed(text, video):
    return on_video_clock(text, video, "episode.srt")


def errors(text, spoken):
    return np.array([abs(turn.start - spoken[int(turn.text), 0]) for turn in text.turns])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "release",
    [
        lambda times: times + 7,
        lambda times: times * PAL_TO_FILM,
        lambda times: times / PAL_TO_FILM + 36_000 + 12,
        lambda times: times + 180 * (np.arange(len(times)) >= 120)[:, None],
    ],
    ids=["late", "stretched", "PAL from ten hours", "advert break"],
)
def test_subtitles_of_another_release_are_moved_onto_the_speech(seed, release):
    spoken = dialogue(seed)

    text = timed(subtitles(release(spoken)), video_of(spoken, seed))

    assert (errors(text, spoken) < 0.5).sum() >= len(spoken) - 2
    assert (text.scenes[0].start, text.scenes[0].end) == pytest.approx((spoken[0, 0], spoken[-1, 1]), abs=0.8)
    assert "another release" in text.notes[0]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("count", [6, 90])
def test_right_subtitles_and_unrelated_sound_are_left_alone(seed, count):
    spoken = dialogue(seed, count)
    for heard in (spoken, dialogue(seed + 100, count)):
        assert timed(subtitles(spoken), video_of(heard, seed)).alignment.clock is None


@pytest.mark.parametrize(("timecode", "origin"), [(None, 36_000), ("09:59:30:00", 35_970)])
def test_a_tape_origin_is_removed_even_with_no_sound(timecode, origin):
    spoken = dialogue(1)
    silent = video_of(spoken, timecode=timecode).model_copy(update={"speech": None})
    assert errors(timed(subtitles(spoken + origin), silent), spoken).max() < 0.06


def test_a_clip_takes_its_own_part_of_a_whole_episodes_subtitles():
    spoken = dialogue(2, 400)
    clip = spoken - spoken[200, 0] + 1

    text = timed(subtitles(spoken), video_of(clip[200:300]))

    assert errors(text, clip)[1:].max() < 0.5
    assert len(text.turns) == pytest.approx(100, abs=3)
    assert "outside the video" in text.notes[1]


def test_a_turn_is_trimmed_to_its_speech_unless_none_was_heard():
    probability = np.zeros(300)
    probability[50:75] = 1
    video = video_of(dialogue(0, 5)).model_copy(
        update={"speech": SpeechActivity(start=0, probability=probability)}
    )

    heard, unheard = timed(subtitles([(1.05, 3.7), (6.05, 7.7)]), video).turns

    assert (heard.start, heard.end) == pytest.approx((1.5, 2.5), abs=0.04)
    assert (unheard.start, unheard.end) == (6, 8)
