import csv
import shutil

import pytest

from castlist.app.batch.misfiling import better_fits, phrases_of

LINES = {
    1: ("The ferry leaves at nine tonight.", "Then we must hurry down to the quay."),
    2: ("Who has taken my yellow boots?", "Look behind the door of the shed."),
    3: ("A storm is coming from the west.", "Bring every boat inside the wall."),
}


@pytest.fixture
def archive(tmp_path, clip):
    """The scripts of the first two episodes are swapped."""
    (root := tmp_path / "archive").mkdir()
    for number, script in (1, 2), (2, 1), (3, 3):
        shutil.copy(clip, root / f"S01E0{number}.mp4")
        cues = (f"00:00:0{at},000 --> 00:00:0{at},900\n{line}\n" for at, line in enumerate(LINES[number]))
        (root / f"S01E0{number}.srt").write_text("\n".join(cues))
        (root / f"S01E0{number}.txt").write_text("Ann: {}\nBob: {}\n".format(*LINES[script]))
    return root


def test_swapped_scripts_are_refused_and_shown_their_episodes(castlist, archive, tmp_path):
    status, output = castlist("name archive --series Harbour --dry-run --out out")
    rows = list(csv.DictReader((tmp_path / "out/dry-run.csv").read_text("utf-8-sig").splitlines()))
    assert (status, [row["status"] for row in rows]) == (2, ["refused", "refused", "ready"])
    assert [row["notes"] for row in rows] == [
        "archive/S01E01.txt fits the subtitles of archive/S01E02.mp4 better.",
        "archive/S01E02.txt fits the subtitles of archive/S01E01.mp4 better.",
        "",
    ]
    assert rows[0]["notes"] in output
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["dry-run.csv"]


@pytest.mark.parametrize("command", ["name", "submit"])
def test_one_episode_is_checked_without_a_folder_or_a_gateway(castlist, archive, command):
    start = f"{command} archive/S01E03.mp4 --dry-run --subtitles archive/S01E03.srt --script"
    status, output = castlist(f"{start} archive/S01E03.txt")
    assert (status, "100% of words with a speaker" in output) == (0, True)
    status, output = castlist(f"{start} archive/S01E01.txt")
    assert (status, "S01E01.txt: it does not match" in output) == (2, True)


def test_a_title_song_and_a_recap_make_no_script_misfiled():
    song = "We sail the sea from dawn till dusk and never come home dry"
    own = {at: " ".join(f"word{at}x{n}" for n in range(60)) for at in range(6)}
    subtitles = {at: phrases_of([song, own[(at + 5) % 6][:200], own[at]]) for at in own}
    scripts = {at: phrases_of([song, own[at]]) for at in own} | {6: phrases_of([song])}
    assert better_fits(scripts, subtitles) == {}
