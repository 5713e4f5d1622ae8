"""`castlist submit` and `castlist status`, against the API on a real socket."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from types import SimpleNamespace

import pytest

from castlist.app.local.bus import LocalBus
from castlist.app.request import default_episode
from castlist.episodes.log import newest_run
from castlist.episodes.renaming import Renamed
from castlist.pipeline import PIPELINE
from castlist_core.events import EpisodeReconsidered, read_event
from castlist_core.keys import EpisodeKeys
from castlist_core.models.folder import ModelFolder
from castlist_core.records.runs import Episode
from castlist_core.settings import Pack
from castlist_core.store.folder import FolderStore
from castlist_core.worker.loop import Observer, RetryPolicy, Worker
from tests.admitting import admit
from tests.gateway.runs import TOKEN, fail, finish, start


class Services(LocalBus):
    """Admits each submission at once, and hands its run to `work`."""

    def __init__(self, store, work):
        super().__init__()
        self._store, self._work = store, work

    def publish(self, messages):
        event = read_event(messages[0].value)
        if isinstance(event, EpisodeReconsidered):
            unchanged = Renamed(episode=event.run.episode, state="unchanged", revision=event.run.revision)
            self._store.write(EpisodeKeys.of(event.run).renaming(event.request), unchanged)
        else:
            self._work(self._store, admit(event, self._store, Pack.BASIC))


@pytest.fixture
def castlist(castlist, monkeypatch, port, tmp_path):
    monkeypatch.setenv("CASTLIST_GATEWAY", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("CASTLIST_TOKEN", TOKEN)
    for name in "pilot.mp4", "a.srt", "b.srt":
        (tmp_path / name).write_text(f"the content of {name}")
    return castlist


def test_repeating_a_submission_uploads_nothing_and_going_back_is_a_revision(
    castlist, serving, store, tmp_path
):
    bus, stage = LocalBus(), PIPELINE.stage("gateway", ModelFolder.at(tmp_path), Pack.BASIC)
    worker = Worker("gateway", [stage], bus, store, Observer(), RetryPolicy())
    episode, stamps = default_episode(tmp_path / "pilot.mp4"), set()
    with serving(bus), ThreadPoolExecutor() as pool, ExitStack() as stack:
        stack.callback(worker.stop)
        pool.submit(worker.run)
        for subtitles in "aaba":
            assert castlist(f"submit pilot.mp4 --subtitles {subtitles}.srt")[0] == 0
            stamps |= {(key, store.info(key).stamp) for key in store.keys("inputs/")}
    run = newest_run(store, EpisodeKeys.of(Episode(episode=episode)))
    assert (run.revision, run.inputs.subtitles.name, len(stamps)) == (3, "a.srt", 3)


def test_results_are_saved_and_shown(castlist, serving, store, tmp_path):
    with serving(Services(store, finish)):
        status, output = castlist("submit pilot.mp4 --series a/b --episode .. --meta k=v --out out")
    names = json.loads((tmp_path / "out/names.json").read_text())
    assert (status, names["series"], names["episode"], names["meta"]) == (0, "a/b", "..", {"k": "v"})
    assert "Ann" in output
    assert "Ann" in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize(
    ("work", "status", "words"),
    [
        (lambda *run: fail(*run, "namer", "no room"), 1, "castlist: the namer failed: no room"),
        (lambda *run: fail(*run, "text-aligner", "a.srt: no cues", refused=True), 2, "a.srt: no cues"),
        (lambda *run: finish(*run, missing=[(20, 40)]), 3, "Not analysed: 0:20-0:40"),
    ],
)
def test_the_exit_status_tells_how_the_run_ended(castlist, serving, store, work, status, words):
    with serving(Services(store, work)):
        for code, output in castlist("submit pilot.mp4 --episode one --wait"), castlist("status one"):
            assert (code, words in output) == (status, True)


def test_cancelling_says_what_it_stopped(castlist, serving, store):
    finish(store, start(store, "done", "Ward"))
    for episode in "a", "b":
        start(store, episode, "Ward")
    with serving():
        assert castlist("cancel --series Ward")[0] == 2
        assert castlist("cancel a --series Ward") == (0, "Cancelled: a\n")
        assert castlist("cancel --all --series Ward") == (0, "Cancelled: a\nCancelled: b\n")
        late, status = castlist("cancel done --series Ward"), castlist("status a --series Ward")
    assert late == (1, "castlist: too late: the run of 'done' has ended, or is being named\n")
    assert (status[0], status[1].splitlines()[-1]) == (1, "castlist: revision 1 was cancelled")


def test_waiting_ends_when_the_run_is_superseded(castlist, serving, store):
    with serving(Services(store, lambda store, run: start(store))):
        status, output = castlist("submit pilot.mp4 --episode one --wait")
    assert (status, output.splitlines()[-1]) == (1, "castlist: revision 1 was superseded by revision 2")


def test_waiting_outlasts_a_restart_of_the_gateway(castlist, serving, store, monkeypatch):
    with ExitStack() as gateway:

        def come_back():
            finish(store, newest_run(store, EpisodeKeys.of(Episode(episode="one"))))
            gateway.enter_context(serving())

        # The first pause follows a status, and the second a refused connection.
        pauses = iter([gateway.close, come_back])
        clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: next(pauses)())
        monkeypatch.setattr("castlist.app.remote.backend.time", clock)
        monkeypatch.setattr("tenacity.nap.time", clock)
        gateway.enter_context(serving(Services(store, lambda store, run: None)))
        status, output = castlist("submit pilot.mp4 --episode one --wait")
    assert (status, "Revision 1 of 'one': complete" in output, list(pauses)) == (0, True, [])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("submit pilot.mp4 --script absent.txt", "absent.txt: there is no such file"),
        (f"submit pilot.mp4 --episode {'a' * 257}", "--episode: String should have at most 256 characters"),
        ("submit pilot.mp4", "pilot.mp4: the limit is 10 bytes"),
        ("submit pilot.mp4 --gateway 127.0.0.1", "--gateway: it must start with http://"),
        ("status one --series Ward", "episode: 'one', in series 'Ward', was never started"),
    ],
)
def test_refused_input_is_one_message_and_uploads_nothing(castlist, serving, store, arguments, words):
    with serving(max_upload_bytes=10):
        status, output = castlist(arguments)
    assert (status, words in output, output.count("\n"), store.keys("")) == (2, True, 1, [])


@pytest.mark.parametrize("token", ["", "not-the-token", "two\nlines"])
def test_a_bad_token_is_named_and_never_quoted(castlist, serving, monkeypatch, token):
    monkeypatch.setenv("CASTLIST_TOKEN", token)
    with serving():
        status, output = castlist("status one")
    assert (status, output[:25]) == (2, "castlist: CASTLIST_TOKEN:")
    assert not any(word in output for word in token.split())


@pytest.fixture
def own_gateways(castlist, monkeypatch, port):
    """Describes Kafka and S3 and gives no token. Lists each time that a command goes to them directly."""
    opened = []

    def own_gateway():
        opened.append(port)
        return nullcontext((f"http://127.0.0.1:{port}", TOKEN))

    monkeypatch.setattr("castlist.app.cluster.api_server.own_gateway", own_gateway)
    monkeypatch.setenv("CASTLIST_S3_ENDPOINT", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("CASTLIST_KAFKA_SERVERS", f"127.0.0.1:{port}")
    monkeypatch.delenv("CASTLIST_TOKEN")
    return opened


@pytest.mark.parametrize("command", ["status one", "erase --series Ward --yes", "submit pilot.mp4"])
def test_a_typed_gateway_with_no_token_is_refused_though_servers_are_described(
    castlist, own_gateways, port, command
):
    status, output = castlist(f"{command} --gateway http://127.0.0.1:{port}")
    assert (status, output[:25], own_gateways) == (2, "castlist: CASTLIST_TOKEN:", [])


def test_variables_with_no_token_lead_to_the_servers_directly(castlist, own_gateways, serving):
    with serving():
        _, output = castlist("status one")
    assert ("was never started" in output, len(own_gateways)) == (True, 1)


def test_a_file_that_changes_after_it_was_hashed_is_not_stored(
    castlist, serving, store, monkeypatch, tmp_path
):
    def rewrite(*_):
        (tmp_path / "pilot.mp4").write_text("a longer cut of the same episode")

    monkeypatch.setattr(FolderStore, "info", rewrite)
    with serving():
        assert castlist("submit pilot.mp4") == (2, "castlist: pilot.mp4: the file is still being written\n")
    assert store.keys("") == []


def test_a_gateway_that_has_never_answered_is_not_waited_for(castlist, port):
    status, output = castlist("submit pilot.mp4 --wait")
    assert (status, f"the gateway at 127.0.0.1:{port} does not answer" in output) == (1, True)


def test_help_loads_no_heavy_library():
    script = (
        "import sys, castlist.cli.main; print({'httpx2', 'fastapi', 'pydantic', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
