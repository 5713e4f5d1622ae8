import json
import shutil
from dataclasses import replace

from benchmarks.batch import kill_and_resume, rows_of, write_archive
from castlist_core.store.folder import FolderStore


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
    assert list(out.rglob("scratch")) == []


def test_an_episode_without_text_learns_from_a_later_one(castlist, sample, models, tmp_path):
    (tmp_path / "archive").mkdir()
    shutil.copy(sample.video, tmp_path / "archive/1x01.mp4")
    for file in sample.video, sample.subtitles, sample.script:
        shutil.copy(file, tmp_path / f"archive/1x02{file.suffix}")
    command = f"name archive --series Harbour --out archive/out --workers 1 --models {models}"

    assert castlist(command)[0] == 0

    out = tmp_path / "archive/out"
    silent, scripted = (json.loads(path.read_text()) for path in sorted(out.glob("Harbour/*/names.json")))
    assert {track["name"] for track in silent["tracks"]} == {seen.name for seen in sample.appearances}
    assert [row["named_tracks"] for row in rows_of(out)] == [str(len(scripted["tracks"]))] * 2
    work = FolderStore(out / "library").stamps("")
    assert (castlist(command)[0], FolderStore(out / "library").stamps("")) == (0, work)
