"""Videos whose timestamps stand for more time than they hold."""

import av
import numpy as np
import pytest

from castlist.shot_detector import extent
from castlist.shot_detector.listening import listen
from castlist_core.errors import RefusedInput
from castlist_core.media.source import open_source
from castlist_core.models.folder import ModelFolder
from tests.footage import RATE, scenery
from tests.shot_detector.scanning import scanned


def sparse_video(path, times, last_seconds=1 / RATE, sound_seconds=0):
    with av.open(path, "w") as container:
        picture = container.add_stream("mjpeg", rate=RATE, width=64, height=48, pix_fmt="yuvj420p")
        sound = container.add_stream("pcm_s16le", rate=16000, layout="mono") if sound_seconds else None
        packets = []
        for time in times:
            frame = av.VideoFrame.from_ndarray(scenery(1, 64, 48), format="bgr24")
            frame.pts = time * RATE
            packets += picture.encode(frame)
        packets[-1].duration = round(last_seconds / packets[-1].time_base)
        for second in range(sound_seconds):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.int16), format="s16", layout="mono")
            silence.sample_rate, silence.pts = 16000, second * 16000
            packets += sound.encode(silence)
        container.mux(sorted(packets, key=lambda packet: packet.pts * packet.time_base))
    return path


@pytest.fixture(params=["scanned", "listened to"])
def seconds_of(request, models):
    def read(path):
        if request.param == "scanned":
            return scanned(path, models)[1].seconds
        with path.open("rb") as file, open_source(file, path.name) as container:
            return listen(container, path.name, ModelFolder(models), None)[0].seconds

    return read


def test_a_video_that_states_days_is_refused(tmp_path, seconds_of):
    with pytest.raises(RefusedInput, match=r"50\.0 hours, more than the 30 allowed"):
        seconds_of(sparse_video(tmp_path / "long.mkv", [0, 90_000, 180_000]))


def test_a_video_that_states_no_length_is_held_to_the_same(tmp_path, seconds_of):
    path = sparse_video(tmp_path / "long.mkv", [0, 180_000])
    duration, void = b"\x44\x89\x88", b"\xec\x89\x00"
    path.write_bytes(path.read_bytes().replace(duration, void, 1))
    with pytest.raises(RefusedInput, match="more than the 30 allowed"):
        seconds_of(path)


@pytest.mark.parametrize(
    ("times", "last_seconds"),
    [([0, 1, 40], 1), (range(0, 50, 5), 1), ([0, 1], 40)],
    ids=["one gap", "many short gaps", "a last frame that is held"],
)
def test_too_much_empty_time_is_refused(tmp_path, seconds_of, monkeypatch, times, last_seconds):
    monkeypatch.setattr(extent, "MAX_EMPTY_SECONDS", 20)
    with pytest.raises(RefusedInput, match="gaps with no new picture and no sound"):
        seconds_of(sparse_video(tmp_path / "gaps.mov", times, last_seconds))


@pytest.mark.parametrize(
    ("times", "sound_seconds"),
    [([0, 15, 30], 30), (range(31), 0), (range(200_000, 200_031), 0)],
    ids=["slides with sound", "a frame a second", "a late start"],
)
def test_a_sparse_video_that_fills_its_time_is_read(tmp_path, seconds_of, monkeypatch, times, sound_seconds):
    monkeypatch.setattr(extent, "MAX_EMPTY_SECONDS", 20)
    path = sparse_video(tmp_path / "sparse.mkv", times, sound_seconds=sound_seconds)
    assert seconds_of(path) == pytest.approx(30, abs=1.1)
