import json
import shutil
from dataclasses import replace

from benchmarks.batch import kill_and_resume, rows_of, write_archive
from castlist import open_episode
from castlist.app.local.workspace import Workspace
from castlist_core.store.folder import FolderStore
from tests.namer.library import Library


def test_a_killed_batch_goes_on_past_three_bad_episodes_and_repeats_none(sample, clip, tmp_path):
    out = tmp_path / "out"
    write_archive(tmp_path / "archive", replace(sample, video=clip), 6)
    command = ["name", tmp_path / "archive", "--workers", "1", "--pack", "basic"]

    resumed = kill_and_resume(command, out, FolderStore(out / "library"), 1, {})

    causes = {row["episode"]: row["cause"] for row in resumed.rows if row["status"] != "complete"}
    assert (resumed.exit_status, list(causes)) == (2, ["S01E02", "S01E04", "S01E06"])
    assert "Harbour.S01E02.mp4: it is not a video" in causes["S01E02"]
    assert "ep 4.txt: it does not match" in causes["S01E04"]
    assert "1x06.en.vtt" in causes["S01E06"]
    assert ("S01E01" in resumed.finished_before, resumed.repeated) == (True, [])
    results = [json.loads(path.read_text()) for path in sorted(out.glob("Harbour/*/names.json"))]
    assert [(result["episode"], result["revision"]) for result in results] == [
        ("S01E01", 1),
        ("S01E03", 1),
        ("S01E05", 1),
    ]
    assert list(out.rglob("scratch/*/*")) == []


def test_an_episode_without_text_learns_from_a_later_one(castlist, sample, models, tmp_path):
    (tmp_path / "archive").mkdir()
    shutil.copy(sample.video, tmp_path / "archive/1x01.mp4")
    for file in sample.video, sample.subtitles, sample.script:
        shutil.copy(file, tmp_path / f"archive/1x02{file.suffix}")
    command = f"name archive --series Harbour --out archive/out --workers 1 --models {models}"

    status, output = castlist(command)

    out = tmp_path / "archive/out"
    silent, scripted = (json.loads(path.read_text()) for path in sorted(out.glob("Harbour/*/names.json")))
    assert {track["name"] for track in silent["tracks"]} == {seen.name for seen in sample.appearances}
    assert [row["named_tracks"] for row in rows_of(out)] == [str(len(scripted["tracks"]))] * 2
    assert (status, output.count(f"{len(scripted['tracks'])} of {len(scripted['tracks'])} tracks named")) == (
        0,
        2,
    )
    assert "give one's folder, such as archive/out/Harbour/" in castlist("erase archive/out --yes")[1]
    work = FolderStore(out / "library").stamps("")
    assert (castlist(command)[0], FolderStore(out / "library").stamps("")) == (0, work)


def test_a_copy_of_a_batchs_folder_works_on_its_own_library(tmp_path):
    out = tmp_path / "out"
    library = Library(FolderStore(out / "library"))
    result = library.add("1", library.episode(Ann="ann"))
    workspace = Workspace(out / "Harbour/1", library.store, result)
    workspace.link(tmp_path / "gone.mp4")
    workspace.refresh()
    copy = shutil.copytree(out, tmp_path / "a copy")

    open_episode(copy / "Harbour/1").correct("rename", character="Ann", name="Di")

    assert [list(open_episode(root / "Harbour/1").result.character_ids) for root in (out, copy)] == [
        ["Ann"],
        ["Di"],
    ]
    assert [json.loads((root / "Harbour/1/names.json").read_text())["revision"] for root in (out, copy)] == [
        1,
        2,
    ]
    alone = (out / "Harbour/1").rename(tmp_path / "alone")
    assert open_episode(alone).result.revision == 1
