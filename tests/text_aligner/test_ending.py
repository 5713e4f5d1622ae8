"""Subtitles that go on after the video has ended."""

import pytest

from castlist.shot_detector.listening import listen
from castlist.text_aligner.timing import on_video_clock
from castlist_core.media.source import open_source
from castlist_core.models.folder import ModelFolder
from tests.footage import drifting, write_video
from tests.shot_detector.scanning import scanned
from tests.text_aligner.test_clock import dialogue, subtitles, video_of

SPOKEN = dialogue(1)


def missing(spoken, *, states_length):
    video = video_of(spoken).model_copy(update={"states_length": states_length})
    return on_video_clock(subtitles(SPOKEN), video, "episode.srt").missing


@pytest.mark.parametrize("delay", [0, 20])
def test_a_stream_that_stops_while_its_subtitles_go_on_lacks_the_rest(delay):
    (lost,) = missing(SPOKEN[:50] + delay, states_length=False)
    assert (lost.start, lost.end) == pytest.approx((SPOKEN[49, 1] + 3 + delay, SPOKEN[-1, 1] + delay), abs=1)


@pytest.mark.parametrize(
    ("spoken", "states_length"),
    [(SPOKEN[:50], True), (SPOKEN[80:130] - SPOKEN[80, 0] + 1, False), (SPOKEN[:-3], False)],
    ids=["a clip that states its length", "a clip from the middle", "a few cues after the end"],
)
def test_other_videos_with_longer_subtitles_lack_nothing(spoken, states_length):
    assert missing(spoken, states_length=states_length) == ()


@pytest.mark.parametrize(("suffix", "states"), [("ts", False), ("vob", False), ("mkv", True), ("mp4", True)])
def test_only_broadcast_streams_state_no_length(tmp_path, models, suffix, states):
    path = write_video(tmp_path / f"episode.{suffix}", drifting(1, 25), codec="mpeg2video")
    with path.open("rb") as file, open_source(file, path.name) as container:
        timeline, _ = listen(container, path.name, ModelFolder(models), None)
    assert (scanned(path, models)[1].states_length, timeline.states_length) == (states, states)
