import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.footage import drifting, write_silence, write_video


def command(*arguments):
    return [sys.executable, "-m", "castlist", *map(str, arguments)]


@pytest.fixture(scope="module")
def castlist(models):
    def run(*arguments):
        environment = {**os.environ, "CASTLIST_MODELS": str(models)}
        return subprocess.run(
            command(*arguments), capture_output=True, text=True, env=environment, timeout=200
        )

    return run


def naming(sample, out, **changed):
    files = {"video": sample.video, "subtitles": sample.subtitles, "script": sample.script, **changed}
    return [
        "name",
        files["video"],
        "--subtitles",
        files["subtitles"],
        "--script",
        files["script"],
        "--out",
        out,
    ]


def result_in(out):
    return json.loads((out / "names.json").read_text())


@pytest.fixture(scope="module")
def named(castlist, sample, tmp_path_factory):
    out = tmp_path_factory.mktemp("named")
    finished = castlist(*naming(sample, out), "--workers", 2)
    assert finished.returncode == 0, finished.stderr
    return out


def assert_named_rightly(result, sample):
    def place(track):
        _, x, _, width, _ = track["boxes"][0]
        return track["start"], x + width / 2

    tracks = sorted(result["tracks"], key=place)
    appearances = sorted(sample.appearances, key=lambda appearance: (appearance.start, appearance.centre))
    assert [track["name"] for track in tracks] == [appearance.name for appearance in appearances]
    for track, appearance in zip(tracks, appearances, strict=True):
        assert place(track) == pytest.approx((appearance.start, appearance.centre[0]), abs=0.05)
        assert len(track["boxes"]) >= 4 * (appearance.end - appearance.start)
        assert bool(track["speaking"]) == bool(appearance.speaking)
    assert [shot["start"] for shot in result["shots"][1:]] == pytest.approx(sample.cuts, abs=0.001)
    assert (result["version"], result["status"], result["missing"]) == (1, "complete", [])


def test_every_face_of_the_sample_is_named_rightly(named, sample):
    assert_named_rightly(result_in(named), sample)


def test_the_demo_names_every_face_with_the_basic_pack_too(castlist, sample, tmp_path):
    finished = castlist("demo", "--pack", "basic", "--out", tmp_path)

    assert_named_rightly(result_in(tmp_path), sample)
    assert "generated" in finished.stdout
    assert str(tmp_path / "report.html") in finished.stdout
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text()


def test_a_killed_run_resumes_on_one_worker_to_the_result_of_two(castlist, sample, models, named, tmp_path):
    arguments = [*naming(sample, tmp_path), "--workers", 1, "--models", models]
    with subprocess.Popen(command(*arguments)) as process:
        while not (done := list(tmp_path.glob("store/**/crops/*"))) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    written = done[0].stat().st_mtime_ns
    assert not (tmp_path / "names.json").exists()

    assert castlist(*arguments).returncode == 0

    assert done[0].stat().st_mtime_ns == written
    assert (tmp_path / "names.json").read_bytes() == (named / "names.json").read_bytes()


def test_a_corrected_script_renames_without_analysing_the_video_again(castlist, sample, named, tmp_path):
    out = shutil.copytree(named, tmp_path / "out")
    for scratch in list(out.glob("store/**/scratch")):
        shutil.rmtree(scratch)
    script = tmp_path / "script.txt"
    script.write_text(re.sub("(?i)vega", "Ortiz", sample.script.read_text()))

    assert castlist(*naming(sample, out, script=script), "--meta", "cut=final=2").returncode == 0

    result = result_in(out)
    assert {track["name"] for track in result["tracks"]} == {"Ortiz", "Marlow"}
    assert (result["revision"], result["meta"]) == (2, {"cut": "final=2"})
    assert not list(out.glob("store/**/scratch"))


def test_a_video_with_no_faces_is_a_valid_empty_result(castlist, tmp_path):
    video = write_video(tmp_path / "hills.mp4", drifting(1, 30))
    if sys.platform == "linux":  # where a name need not be UTF-8
        video = video.rename(tmp_path / os.fsdecode(b"caf\xe9.mp4"))

    finished = castlist("name", video, "--out", tmp_path, "--series", "Hills", "--episode", "../1")

    result = result_in(tmp_path)
    assert (finished.returncode, result["status"], result["tracks"]) == (0, "complete", [])
    assert (result["series"], result["episode"]) == ("Hills", "../1")


def test_a_video_that_is_cut_short_gives_a_partial_result(castlist, tmp_path):
    video = write_video(tmp_path / "hills.mkv", drifting(1, 250, 5))
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])

    finished = castlist("name", video, "--out", tmp_path)

    assert (finished.returncode, result_in(tmp_path)["status"]) == (3, "partial")
    assert result_in(tmp_path)["missing"][-1]["end"] == pytest.approx(10, abs=0.3)


@pytest.mark.parametrize(
    ("role", "name", "make", "cause"),
    [
        ("video", "gone.mp4", lambda path: None, "no such file"),
        ("video", "folder.mp4", lambda path: path.mkdir(), "not a file"),
        ("subtitles", "empty.srt", lambda path: path.touch(), "empty"),
        ("video", "words.mp4", lambda path: path.write_text("not footage " * 99), "not a video"),
        ("video", "radio.m4a", write_silence, "no picture"),
        (
            "script",
            "other.txt",
            lambda path: path.write_text("Kim: Pass me the salt.\nLou: Never.\n" * 9),
            "match",
        ),
    ],
)
def test_bad_input_gets_one_message_that_names_the_file_and_the_cause(
    castlist, sample, tmp_path, role, name, make, cause
):
    make(tmp_path / name)

    finished = castlist(*naming(sample, tmp_path / "out", **{role: tmp_path / name}))

    (message,) = finished.stderr.splitlines()
    assert (finished.returncode, name in message, cause in message) == (2, True, True), message
    assert not (tmp_path / "out" / "names.json").exists()
