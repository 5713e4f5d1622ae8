from pathlib import Path

import pytest

from castlist.app.batch.plan import plan_batch
from castlist.app.request import Request
from castlist_core.errors import RefusedInput


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def plan(*names, **options):
        for name in names:
            path = Path("archive", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"the content of {name}")
        return plan_batch(Request(Path("archive"), **options))

    return plan


def files_of(item):
    assert item.cause is None
    return {role: str(path.relative_to("archive")) for role, path in item.request.files.items()}


@pytest.mark.parametrize(
    ("video", "subtitles", "script"),
    [
        ("Pilot.mp4", "Pilot.srt", "pilot.txt"),
        ("The Pilot.MKV", "The Pilot.en.sdh.SRT", "the_pilot - transcript.docx"),
        ("Let It Be.mp4", "Let It Be.pt-BR.vtt", "Let It Be (script).pdf"),
        ("Harbour.S01E02.1920x1080.x264.mkv", "Harbour - 1x02 - Fog.en.srt", "harbour s1 e2.txt"),
        ("Harbour S01E02-1080p.mkv", "Subs/Harbour S01E02-1080p/2_English.srt", "Season 1, Episode 2.txt"),
        ("Season 1/02 - Fog.mp4", "Season 1/subs/ep 2.srt", "scripts/Season 01/Episode_02.html"),
        ("Series 1/02 Fog.mp4", "subs/en/S01E02.srt", "scripts/1x2.fountain"),
        ("S01/E02/video.mxf", "S01/E02/subtitles.stl", "S01/E02/script.xlsx"),
        ("videos/Harbour_S01_EP02.mov", "subtitles/Harbour_S01_EP02.txt", "scripts/Harbour_S01_EP02.txt"),
        ("Harbour S01E01E02.mkv", "Harbour S01E01-E02.srt", "1x01-02.txt"),
        ("[Group] Harbour - 02 [720p].mkv", "Harbour - 02.ass", "ep02.txt"),
        ("Harbour 1x02.mp4", "Harbour.102.srt", "HL_102_shooting_script_FINAL.txt"),
        ("Пилот.mp4", "пилот.rus.srt", "Пилот.txt"),
    ],
)
def test_files_are_paired_as_archives_name_them(plan, video, subtitles, script):
    others = "Harbour.S02E09.mp4", "Harbour.S02E09.srt", "Harbour.S02E09.txt"
    found = plan(video, subtitles, script, *others)
    assert found.notes == []
    assert {"video": video, "subtitles": subtitles, "script": script} in map(files_of, found.items)


@pytest.mark.parametrize(
    ("videos", "text"),
    [
        (["Season 1/ep 1.mp4"], "Season 2/ep 1.srt"),
        (["12 Tall Ships.mp4"], "12 Small Boats.srt"),
        (["Harbour/pilot.mp4", "Ward/finale.mp4"], "Ward/pilot.srt"),
        (["S02E02.mp4", "S19E02.mp4"], "Harbour 102 (1902).srt"),
        (["S01E01E02.mp4"], "S01E01.srt"),
        (["Harbour S01E02.mp4", "Harbour S01E03.mp4"], "Subs/2_English.srt"),
    ],
)
def test_a_file_of_another_episode_is_named_and_left(plan, videos, text):
    found = plan(*videos, text)
    assert [list(files_of(item)) for item in found.items] == [["video"]] * len(videos)
    assert found.notes == [f"archive/{text}: no video has its name or its number"]


def test_two_shows_keep_their_own_files(plan):
    found = plan("Harbour.S01E01.mp4", "Ward.S01E01.mp4", "Ward 1x01.srt", "Harbour 1x01.srt")
    assert [files_of(item)["subtitles"] for item in found.items] == ["Harbour 1x01.srt", "Ward 1x01.srt"]


@pytest.mark.parametrize(
    ("language", "chosen"),
    [
        ("en", "a.eng.hi.srt"),
        ("fra", "a.French.srt"),
        ("pt-BR", "a.pt-BR.srt"),
        ("hi", "a.hi.srt"),
        ("de", None),
    ],
)
def test_the_language_chooses_among_full_subtitles(plan, language, chosen):
    names = (
        "a.en.srt",
        "a.eng.hi.srt",
        "a.French.srt",
        "a.fr.forced.srt",
        "a.pt.srt",
        "a.pt-BR.srt",
        "a.hi.srt",
    )
    [item] = plan("a.mp4", *names, language=language).items
    assert (files_of(item).get("subtitles"), bool(item.notes)) == (chosen, chosen is None)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a.mp4", "a.en.srt", "a.fr.srt"], "archive/a.en.srt or archive/a.fr.srt; choose with --language"),
        (["a.mp4", "a.pdf", "a.txt"], "its script could be archive/a.pdf or archive/a.txt"),
        (["S01E02.mp4", "S02E02.mp4", "ep 2.srt"], "ep 2.srt could belong to archive/S01E02.mp4 or"),
        (["S01E02.720p.mp4", "1x02.mkv"], "would both be episode 'S01E02'"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(plan, names, cause):
    *doubtful, clear = plan(*names, "S09E09.mp4", series="Harbour").items
    assert [cause in item.cause for item in doubtful] == [True] * len(doubtful)
    assert (clear.cause, str(clear.folder)) == (None, "Harbour/S09E09")


def test_hidden_files_samples_and_results_are_no_episodes(plan):
    found = plan(
        *("S01E05.The.Sample.mkv", "._S01E05.The.Sample.mkv", "s01e05-sample.mkv", "Sample/S01E05.mkv"),
        *("@eaDir/S01E05.mp4", "old/names.json", "old/report.html", "old/named.mp4"),
        *("S01E05.sub", "S01E05.idx", "S01E05.xml", "S01E05.cast.csv"),
    )
    assert [files_of(item) for item in found.items] == [
        {"video": "S01E05.The.Sample.mkv", "cast": "S01E05.cast.csv"}
    ]
    assert len(found.notes) == 2


def test_an_id_stays_when_the_folder_grows_and_two_files_of_one_name_differ(plan):
    [first] = plan("a/pilot.mp4").items
    again, other = plan("b/pilot.mp4").items
    assert first.request.episode.startswith("pilot-")
    assert first.folder == again.folder != other.folder


def test_a_folder_without_videos_is_refused(plan):
    with pytest.raises(RefusedInput, match="archive: there is no video"):
        plan("a.srt")
