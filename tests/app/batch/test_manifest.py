import csv
from pathlib import Path

import pytest

from castlist.app.batch.board import Board
from castlist.app.batch.plan import plan_batch
from castlist.app.request import InBucket, Request
from castlist_core.errors import RefusedInput
from castlist_core.languages import language_code


@pytest.fixture
def plan(tmp_path):
    (tmp_path / "media").mkdir()
    for name in "a.mp4", "b.mp4", "a.srt":
        (tmp_path / "media" / name).write_text(f"the content of {name}")

    def plan(text, encoding="utf-8", **options):
        (tmp_path / "list.csv").write_text(text, encoding=encoding)
        return plan_batch(Request(tmp_path / "list.csv", **options)).items

    return plan


def test_a_spreadsheets_table_gives_requests_with_the_options_as_defaults(plan, tmp_path):
    first, second = plan(
        "Deliveries;;\r\n\r\nVideo file;Subs;Season;Episode;Frame rate;Language;House no.\r\n"
        "media\\a.mp4;media/a.srt;1;02;23,976;fr;00042\r\n;;;;;;\r\n"
        "s3://masters/b 1.mxf;;;Pilot;30000/1001;;\r\n",
        encoding="utf-16",
        series="Harbour",
        language="en",
        meta={"lot": "7"},
    )
    assert first.request == Request(
        tmp_path / "media/a.mp4",
        subtitles=tmp_path / "media/a.srt",
        series="Harbour",
        episode="S01E02",
        fps=23.976,
        language="fr",
        meta={"lot": "7", "Season": "1", "House no.": "00042"},
    )
    assert second.request.video == InBucket("s3://masters/b 1.mxf")
    assert (second.request.language, round(second.request.fps, 2), second.cause) == ("en", 29.97, None)


@pytest.mark.parametrize(
    "cell",
    ["media/L'e\u0301te\u0301.mp4", "MEDIA\\l'été.MP4", "media/L\u2019été.mp4", '"""media/L\'été.mp4"""'],
)
def test_a_path_is_found_as_other_systems_spell_it(plan, tmp_path, cell):
    (video := tmp_path / "media/L'été.mp4").write_text("a picture")
    [item] = plan(f"video,series\n{cell},Co\u0302te\n")
    assert (item.request.video.samefile(video), item.request.series) == (True, "Côte")


def test_a_path_that_fits_two_files_is_not_guessed(plan, tmp_path):
    for name in "l'a.mp4", "l\u2019a.mp4":
        (tmp_path / name).write_text("a picture")
    [item] = plan("video\nl\u2018a.mp4\n")
    assert "there is no such file" in item.cause


@pytest.mark.parametrize(
    "cells", ["0,2,25", "0.0,2.0,25.0", "0E+00,2E+00,2.5E+01", "S0,Ep 2,25 fps", "\uff10,\uff12,\uff12\uff15"]
)
def test_numbers_are_read_as_programs_and_people_write_them(plan, cells):
    [item] = plan(f"video,season,episode,fps\nmedia/a.mp4,{cells}\n")
    assert (item.request.episode, item.request.fps, item.cause) == ("S00E02", 25, None)


@pytest.mark.parametrize("cell", ["fr", "FRE", "French", "fr."])
def test_a_language_is_a_tag_or_a_name(plan, cell):
    [item] = plan(f"video,language\nmedia/a.mp4,{cell}\n")
    assert (language_code(item.request.language), item.cause) == ("fra", None)


@pytest.mark.parametrize(
    ("cells", "cause"), [("n/a,2,", "the season 'n/a'"), ("1,2,tbc?", "the language 'tbc?'")]
)
def test_a_season_or_a_language_that_is_none_is_named(plan, cells, cause):
    [item] = plan(f"video,season,episode,language\nmedia/a.mp4,{cells}\n")
    assert cause in item.cause


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("media/absent.mp4,,,", "absent.mp4: there is no such file"),
        (",media/a.srt,,", "list.csv, row 2: it names no video"),
        ("media/a.mp4,,fast,", "list.csv, row 2: the fps 'fast' is not a rate"),
        ("media/a.mp4,,2397,", "list.csv, row 2: fps: Input should be less"),
        ("media/a.mp4,s3://masters/a.srt,,", "only the video can be in a bucket"),
        (f"media/a.mp4,,,{'e' * 257}", "list.csv, row 2: episode: String should have at most 256"),
        (f"{'v' * 300}.mp4,,,", "File name too long"),
    ],
)
def test_a_bad_row_costs_only_its_own_episode(plan, row, cause):
    bad, good = plan(f"video,subtitles,fps,episode\n{row}\nmedia/b.mp4,,,\n")
    assert (cause in bad.cause, good.cause) == (True, None), bad.cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("media/a.mp4,media/a.srt\n", "a column headed `video`"),
        ("video,subtitles\n", "no episodes"),
        ("video,Series,Episode\na,1,2\n", "head it `season`, or else `show`"),
        ("video,Subs (EN),Subs (FR)\na,b,c\n", "both mean `subtitles`"),
        ("video,script\nmedia/a.mp4,Fog, part 1.txt\n", "row 2 has more cells"),
    ],
)
def test_a_table_that_could_be_misread_is_refused_whole(plan, text, cause):
    with pytest.raises(RefusedInput, match=cause):
        plan(text)


def test_any_id_gets_a_folder_of_its_own_inside_the_batchs(plan):
    ids = "..", "../up", "/root", "a/b", "library", "status.csv", "Fog", "Pilot", "PILOT"
    items = plan("video,episode\n" + "".join(f"media/a.mp4,{episode}\n" for episode in ids))
    folders = [item.folder for item in items if not item.cause]
    assert [len(folder.parts) for folder in set(folders)] == [1] * 7
    assert {folder.name for folder in folders} & set(ids) == {"Fog"}
    assert all("would both be episode" in item.cause for item in items[-2:])


def test_the_status_file_holds_no_formula(plan, tmp_path):
    items = plan('video,series,episode\nmedia/a.mp4,@show,"=1+1;-2"\n')
    Board(items, tmp_path / "status.csv", Path("out"), lambda *_: None)
    [row] = csv.DictReader((tmp_path / "status.csv").read_text("utf-8-sig").splitlines())
    assert (row["series"], row["episode"], row["status"]) == ("'@show", "'=1+1;'-2", "waiting")
