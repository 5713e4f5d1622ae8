"""A run that ends with no result says why."""

from contextlib import closing
from dataclasses import replace

import pytest

from castlist.app.local.backend import LocalBackend
from castlist.app.request import Request
from castlist.pipeline import PIPELINE, Pipeline
from castlist_core.errors import Erased, RunFailed
from tests.app.mishaps import find_the_disk_full


@pytest.fixture
def video(tmp_path):
    (tmp_path / "pilot.mp4").write_text("frames")
    return tmp_path / "pilot.mp4"


@pytest.mark.parametrize(
    ("mishap", "error", "cause"),
    [
        ("lose_a_segment", RunFailed, "the namer failed: .*No space left on device"),
        ("erase_the_episode", Erased, "pilot: this episode or its series was erased"),
    ],
)
def test_a_cause_that_the_library_does_not_hold_is_still_told(tmp_path, models, video, mishap, error, cause):
    handlers = {"text-aligner": "do_nothing", "shot-detector": mishap, "namer": "find_the_disk_full"}
    rows = [
        replace(row, handler=f"tests.app.mishaps:{handlers[row.service]}") if row.service in handlers else row
        for row in PIPELINE.rows
    ]
    backend = LocalBackend(tmp_path / "library", models=models, workers=1, pipeline=Pipeline(rows))
    with closing(backend), pytest.raises(error, match=cause):
        backend.finish(Request(video, episode="pilot"))


def test_a_disk_that_fills_under_the_command_itself_gets_one_line(castlist, monkeypatch, video):
    monkeypatch.setattr(LocalBackend, "finish", find_the_disk_full)
    status, output = castlist(f"name {video.name} --out out")
    assert (status, output.strip()) == (1, "castlist: [Errno 28] No space left on device")
