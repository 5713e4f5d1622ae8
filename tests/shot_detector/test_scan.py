import numpy as np
import pytest

from castlist_core.errors import RefusedInput
from castlist_core.media.clip import pictures_of
from castlist_core.settings import Method
from tests.footage import RATE, drifting, write_video
from tests.shot_detector.scanning import scanned

PICTURES = drifting(1, 50, 3) + drifting(2, 110, 3) + drifting(3, 40, 3) + drifting(4, 50, 3)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("plain.mp4", {}),
        (
            "open-gop-at-one-hour.ts",
            {"options": {"x264-params": "open-gop=1:keyint=13"}, "first_pts": 90_000},
        ),
        ("one-keyframe.mkv", {"options": {"x264-params": "keyint=infinite:scenecut=0"}}),
        ("b-frames.avi", {}),
        ("mpeg4.avi", {"codec": "mpeg4"}),
        ("mpeg2.mpg", {"codec": "mpeg2video", "options": {"bf": "2"}}),
        ("png.mov", {"codec": "png"}),
        ("intra-only.mov", {"codec": "prores"}),
    ],
)
def test_segments_decode_alone_to_the_frames_of_their_times(tmp_path, models, name, arguments):
    footage, scan = scanned(write_video(tmp_path / name, PICTURES, **arguments), models)

    assert [round(shot.start * RATE) for shot in scan.shots] == [0, 50, 160, 200]
    assert (scan.seconds, scan.damaged, scan.speech) == (pytest.approx(10), (), None)
    assert [round(part.segment.end * RATE) for part in footage] == [50, 125, 200, 250]
    looks = [look for part in footage for look in pictures_of(part.clip)]
    assert 80 <= len(looks) <= 102
    for time, picture in looks:
        number, seen = round(time * RATE), picture.whole(320, 180).astype(int)
        near = range(max(number - 2, 0), min(number + 3, len(PICTURES)))
        assert min(near, key=lambda other: np.abs(seen - PICTURES[other]).mean()) == number


def test_a_file_that_is_cut_short_says_what_is_lost(tmp_path, models):
    path = write_video(tmp_path / "short.mp4", PICTURES, container_options={"movflags": "faststart"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    _, scan = scanned(path, models)

    assert 2 < scan.damaged[-1].start <= scan.seconds < 8
    assert scan.damaged[-1].end == pytest.approx(10, abs=0.3)


def test_speech_is_heard_during_the_lines_and_not_between(sample, models):
    _, scan = scanned(sample.video, models)

    lines = [line for appearance in sample.appearances for line in appearance.speaking]
    assert all(scan.speech.at(np.linspace(start + 0.2, end - 0.2)).mean() > 0.9 for start, end in lines)
    assert scan.speech.at(np.linspace(0, min(lines)[0] - 0.1)).max() < 0.5


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile {}\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\n{}\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_cannot_make_the_decoder_open_another_file(tmp_path, models, playlist, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "private.ts", PICTURES[:30])
    (tmp_path / "list.m3u8").write_text(playlist.format("private.ts"))

    with pytest.raises(RefusedInput, match="not a video"):
        scanned(tmp_path / "list.m3u8", models)


@pytest.mark.parametrize("codec", ["libx264", "prores"])
def test_everinghams_method_cuts_by_histogram_and_looks_at_every_frame(tmp_path, models, codec):
    video = write_video(tmp_path / "plain.mov", PICTURES[20:80], codec)

    footage, scan = scanned(video, models, Method.EVERINGHAM)

    assert [round(shot.start * RATE) for shot in scan.shots] == [0, 30]
    assert [round(time * RATE) for part in footage for time, _ in pictures_of(part.clip)] == list(range(60))
