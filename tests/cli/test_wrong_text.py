"""Subtitles that are not the video's, through the commands."""

import json

import av
import numpy as np
import pysubs2
import pytest

from castlist.demo.story import VEGA, SpokenLine
from castlist.demo.voice import SAMPLE_RATE, sound_track
from tests.footage import scenery
from tests.text_aligner.test_clock import dialogue

LINES = 150


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    """A folder with minutes of speech over a still picture, its subtitles, and another episode's."""
    folder, spoken = tmp_path_factory.mktemp("episode"), dialogue(0, LINES)
    for name, times in {"right": spoken, "wrong": dialogue(2, LINES)}.items():
        subtitles = pysubs2.SSAFile()
        subtitles.extend(pysubs2.SSAEvent(int(1000 * a), int(1000 * b), "ANN: Hello.") for a, b in times)
        subtitles.save(str(folder / f"{name}.srt"))
    voice = sound_track([SpokenLine(VEGA, 0, 4, "Then why is my coffee still on board, Admiral Marlow?")], 4)
    samples = np.zeros((1, int(spoken.max() + 2) * SAMPLE_RATE), np.float32)
    for start, end in (spoken * SAMPLE_RATE).astype(int):
        samples[0, start:end] = voice[: end - start]
    with av.open(str(folder / "video.mkv"), "w") as container:
        video = container.add_stream("libx264", rate=1)
        video.codec_context.height, video.codec_context.width = scenery(0).shape[:2]
        audio = container.add_stream("pcm_s16le", rate=SAMPLE_RATE, layout="mono")
        for second, part in enumerate(np.split(samples, samples.size // SAMPLE_RATE, axis=1)):
            sound = av.AudioFrame.from_ndarray(part, format="fltp", layout="mono")
            sound.sample_rate, sound.pts = SAMPLE_RATE, second * SAMPLE_RATE
            container.mux(audio.encode(sound))
            container.mux(video.encode(av.VideoFrame.from_ndarray(scenery(0), format="bgr24")))
        container.mux(audio.encode(None) + video.encode(None))
    return folder


def test_a_refusal_keeps_the_picture_work_and_teaches_nothing(castlist, episode, models, tmp_path):
    name = f"name {episode}/video.mkv --series Hills --out out --workers 1 --models {models} --subtitles"

    def picture_work():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/store/**/picture/**/*")}

    status, said = castlist(f"{name} {episode}/wrong.srt")

    assert (status, "wrong.srt: the subtitles do not fit the speech" in said) == (2, True), said
    assert not list(tmp_path.glob("out/store/series/*/memory/*"))
    assert not (tmp_path / "out" / "names.json").exists()
    kept = picture_work()

    assert castlist(f"{name} {episode}/right.srt")[0] == 0

    assert kept and picture_work() == kept
    assert json.loads((tmp_path / "out" / "names.json").read_text())["alignment"]["fit"] > 4


def test_aligning_with_the_video_refuses_too(castlist, episode, models):
    status, said = castlist(
        f"align --video {episode}/video.mkv --subtitles {episode}/wrong.srt --models {models} --out t.json"
    )
    assert (status, "wrong.srt: the subtitles do not fit the speech" in said) == (2, True), said
