import pytest
from typer.testing import CliRunner

from castlist.app.local.workspace import VIDEO_KEY, Workspace
from castlist.cli.main import app
from castlist.output.exports import ExportFormat
from castlist.output.exports.text import export
from castlist_core.errors import RefusedInput
from castlist_core.events import EpisodeSubmitted, Upload
from castlist_core.keys import RunKeys
from castlist_core.settings import Pack
from castlist_core.store.folder import FolderStore
from tests.admitting import admit
from tests.footage import drifting, write_video
from tests.output.exports.results import result_with, track

RESULT = result_with([track("田中", 0, 1)], seconds=0.2)


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    """As `castlist submit --out` leaves it, with no store."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (tmp_path / "names.json").write_bytes(RESULT.model_dump_json().encode())
    write_video(tmp_path / "pilot.mp4", drifting(1, 5))


def run(*arguments):
    return CliRunner().invoke(app, ["export", *arguments], catch_exceptions=False)


def test_a_folder_or_a_file_is_exported_to_standard_output_or_by_a_suffix(tmp_path):
    assert run(".", "--format", "csv").stdout_bytes == export(RESULT, ExportFormat.CSV)
    run("names.json", "--out", "new/cut.EDL")
    assert (tmp_path / "new/cut.EDL").read_bytes() == export(RESULT, ExportFormat.EDL)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_result_that_windows_saved_again_is_read(tmp_path, encoding):
    (tmp_path / "again.json").write_text(RESULT.model_dump_json(indent=2), encoding)
    assert run("again.json", "--format", "otio").stdout_bytes == export(RESULT, ExportFormat.OTIO)


def test_a_name_that_was_edited_in_only_one_place_is_refused(tmp_path):
    (tmp_path / "names.json").write_bytes(RESULT.model_dump_json().replace("田中", "Ann", 1).encode())
    with pytest.raises(RefusedInput, match="'田中' is seen or heard"):
        run(".", "--format", "csv")


def test_an_mp4_is_made_from_the_video_that_is_given(tmp_path):
    run(".", "--out", "cut:1.mp4", "--video", "pilot.mp4")
    assert (tmp_path / "cut:1.mp4").read_bytes()[4:8] == b"ftyp"


def test_an_mp4_is_made_from_the_video_that_the_folder_remembers(tmp_path):
    video = tmp_path / "pilot.mp4"
    store = FolderStore(tmp_path / "store", {VIDEO_KEY: video})
    submitted = EpisodeSubmitted(
        series=RESULT.series, episode=RESULT.episode, submission="1", video=Upload(key=VIDEO_KEY)
    )
    store.put(RunKeys.of(admit(submitted, store, Pack.BASIC)).result, RESULT.model_dump_json().encode())
    Workspace(tmp_path, store, RESULT).link(video)
    run(".", "--out", "cut.mp4")
    assert (tmp_path / "cut.mp4").read_bytes()[4:8] == b"ftyp"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (". --out cut.mp4", "give it as --video"),
        (". --out cut.doc", "give --format"),
        (". --out pilot.mp4 --video pilot.mp4", "would replace it"),
        (". --out names.json --format jsonl", "would replace it"),
        (". --out . --format csv", "not a file"),
        ("pilot.mp4 --format csv", "not a names.json"),
        ("absent --format csv", "no such file"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(RefusedInput, match=cause):
        run(*arguments.split())


@pytest.mark.parametrize("arguments", [(), ("--format", "mp4")])
def test_standard_output_needs_a_text_format(arguments):
    assert run(".", *arguments).exit_code == 2
