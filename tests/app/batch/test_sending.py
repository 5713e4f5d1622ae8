"""`castlist submit` of a batch, against the API on a real socket."""

import hashlib
from unittest.mock import Mock

import pytest

from benchmarks.batch import rows_of
from castlist.app.remote.client import GatewayClient
from castlist.episodes.erasure.markers import erase_episode
from castlist.protocol.bodies import Accepted
from castlist_core.keys import INPUTS, EpisodeKeys
from castlist_core.settings import Priority
from tests.gateway.conftest import port, serving  # noqa: F401
from tests.gateway.runs import TOKEN, fail, finish
from tests.gateway.test_commands import Services


@pytest.fixture(autouse=True)
def archive(tmp_path, monkeypatch, request):
    monkeypatch.setenv("CASTLIST_GATEWAY", f"http://127.0.0.1:{request.getfixturevalue('port')}")
    monkeypatch.setenv("CASTLIST_TOKEN", TOKEN)
    (root := tmp_path / "archive").mkdir()
    for name in "1x01.mp4", "1x01.srt", "1x02.mp4", "1x03.mp4":
        (root / name).write_text(f"the content of {name}")
    (root / "1x04.mp4").touch()
    return root


@pytest.fixture
def runs(request, store):
    """Those that the gateway has been asked for. The second episode is refused, and the third fails once."""
    runs = []

    def work(store, run):
        runs.append(run)
        if run.episode == "S01E02":
            fail(store, run, "shot-detector", "1x02.mp4: it has no picture", refused=True)
        elif run.episode == "S01E03" and run.revision == 1:
            fail(store, run, "namer", "no room")
        else:
            finish(store, run)

    with request.getfixturevalue("serving")(Services(store, work)):
        yield runs


def test_a_second_command_sends_only_what_failed_or_changed(castlist, runs, archive, tmp_path, monkeypatch):
    command, hashing = "submit archive --series Harbour --out out", Mock(wraps=hashlib.file_digest)
    monkeypatch.setattr(hashlib, "file_digest", hashing)

    assert castlist(command)[0] == 1
    assert [(row["status"], row["cause"]) for row in rows_of(tmp_path / "out")] == [
        ("complete", ""),
        ("refused", "1x02.mp4: it has no picture"),
        ("failed", "the namer failed: no room"),
        ("refused", "archive/1x04.mp4: the file is empty"),
    ]
    assert (tmp_path / "out/Harbour/S01E01/names.json").exists()
    assert (len(runs), hashing.call_count) == (3, 4)

    assert castlist(command)[0] == 2
    assert ([run.episode for run in runs[3:]], hashing.call_count) == (["S01E03"], 4)

    (archive / "1x01.srt").write_text("corrected subtitles")
    castlist(command)
    assert ([(run.episode, run.revision) for run in runs[4:]], hashing.call_count) == ([("S01E01", 2)], 5)


def test_an_erased_episode_loses_its_saved_results_and_is_not_sent_again(
    castlist, runs, store, archive, tmp_path
):
    for name in "1x02.mp4", "1x03.mp4", "1x04.mp4":
        (archive / name).unlink()
    command, saved = "submit archive --series Harbour --out out", tmp_path / "out/Harbour/S01E01"
    assert (castlist(command)[0], len(list(saved.iterdir()))) == (0, 2)
    erase_episode(store, EpisodeKeys.of(runs[0]))
    store.delete(store.keys(INPUTS))

    assert castlist(command)[0] == 0

    assert [row["status"] for row in rows_of(tmp_path / "out")] == ["erased"]
    assert (list(saved.iterdir()), store.keys(INPUTS)) == ([], [])


def test_a_wrong_token_ends_the_batch_and_refuses_no_episode(castlist, runs, tmp_path, monkeypatch):
    monkeypatch.setenv("CASTLIST_TOKEN", "not-the-token")
    status, output = castlist("submit archive --out out")
    assert (status, output.count("CASTLIST_TOKEN")) == (2, 1)
    assert [row["status"] for row in rows_of(tmp_path / "out")] == ["waiting"] * 3 + ["refused"]


@pytest.mark.parametrize(
    ("arguments", "priority"),
    [
        ("list.csv", Priority.BACKFILL),
        ("list.csv --priority normal", Priority.NORMAL),
        ("s3://masters/a//b.mxf", Priority.NORMAL),
        ("s3://masters/a//b.mxf --priority backfill", Priority.BACKFILL),
    ],
)
def test_a_batch_is_backfill_and_a_video_in_a_bucket_is_not_uploaded(
    castlist, tmp_path, monkeypatch, arguments, priority
):
    (tmp_path / "list.csv").write_text("video\ns3://masters/a//b.mxf\n")
    submit = Mock(return_value=Accepted(episode="b", submission="s", revision=1, url=""))
    monkeypatch.setattr(GatewayClient, "post", submit)
    assert castlist(f"submit {arguments}")[0] == 0
    _, sent, _ = submit.call_args.args
    assert (sent.priority, sent.video.key) == (priority, "s3://masters/a//b.mxf")
