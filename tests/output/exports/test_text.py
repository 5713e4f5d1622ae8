"""Each format is read back by a library that had no part in writing it."""

import csv
import html
import io
import json
import re
from urllib.parse import unquote

import opentimelineio as otio
import pytest
import srt
import webvtt
from otio_cmx3600_adapter import cmx_3600
from timecode import Timecode

from castlist.output.exports import ExportFormat
from castlist.output.exports.text import export
from tests.output.exports.results import AWKWARD, HEADING, awkward_result, result_with, track, turn

EXPECTED = [(name, 2 * n, 2 * n + 1) for n, name in enumerate(AWKWARD)]
CROSSTALK = result_with(
    turns=[
        turn(-3, -1, "Ann"),
        turn(-1, 2, "Ann", text="<b>Look</b>\n\n--> {there}"),
        turn(1, 3.25, "Ann", "Bob"),
        turn(3600, 3601),
    ]
)
RATES = [
    ("23.976", 24000 / 1001, "00:59:58:00"),
    ("25", 25, None),
    ("29.97", 30000 / 1001, "09:59:59;28"),
    ("50", 50, "10:00:00:00"),
    ("59.94", 60000 / 1001, "01:00:59;58"),
]


def text(result, kind):
    return export(result, ExportFormat(kind)).decode("utf-8-sig")


def table(result):
    return list(csv.DictReader(io.StringIO(text(result, "csv"), newline="")))


def marked_clip(result):
    (clip,) = otio.core.deserialize_json_from_string(text(result, "otio")).find_clips()
    return clip


def events(result, rate=25):
    return list(cmx_3600.read_from_string(text(result, "edl"), rate=rate).find_clips())


def resolve_marker(event):
    _, colour, names, frames = event.metadata["cmx_3600"]["comments"][0].split("|")
    assert colour.startswith("C:ResolveColor")
    return [unquote(name) for name in names[2:-1].split(" + ")], int(frames[2:])


def seconds(time_range):
    return time_range.start_time.to_seconds(), time_range.end_time_exclusive().to_seconds()


def test_csv_keeps_every_name_and_no_cell_is_a_formula():
    rows = table(awkward_result())
    assert [(r["name"].removeprefix("'"), float(r["start"]), float(r["end"])) for r in rows] == EXPECTED
    assert not [cell for row in rows for cell in row.values() if cell.strip().startswith(tuple("=+-@"))]
    heading = {(row["series"], row["episode"], row["meta.house|id"]) for row in rows}
    assert heading == {("Ward 9", "a --> b\n1", "'=A1\n-->")}


def test_csv_has_unnamed_faces_and_unseen_speakers_in_time_order():
    rows = table(result_with([track(None, 5, 6)], [turn(1, 2, "Ann")], timecode="10:00:00:00"))
    assert [(row["type"], row["name"], row["start_timecode"], row["lines"]) for row in rows] == [
        ("voice.named", "Ann", "10:00:01:00", "Hello."),
        ("face.named", "", "10:00:05:00", ""),
    ]


def test_json_lines_has_one_appearance_to_a_line_however_lines_are_split():
    rows = [json.loads(line) for line in text(awkward_result(), "jsonl").splitlines()]
    assert [(row["name"], row["start"], row["end"]) for row in rows] == EXPECTED
    assert all(row.items() >= HEADING.items() for row in rows)


def test_webvtt_keeps_every_name_as_a_voice_and_the_heading_as_a_note():
    cues = webvtt.from_string(text(awkward_result(), "vtt"))
    assert [(unquote(html.unescape(c.voice)), c.start_in_seconds, c.end_in_seconds) for c in cues] == EXPECTED
    assert {cue.text for cue in cues} == {"Hello."}
    assert json.loads(cues.header_comments[0].removeprefix("castlist ")) == HEADING


def test_webvtt_has_overlapping_joint_and_unnamed_speakers():
    cues = webvtt.from_string(text(CROSSTALK, "vtt"))
    assert [(cue.start, cue.end, cue.raw_text) for cue in cues] == [
        ("00:00:00.000", "00:00:02.000", "<v Ann>&lt;b&gt;Look&lt;/b&gt;\n--&gt; {there}</v>"),
        ("00:00:01.000", "00:00:03.250", "<v Ann><v Bob>Hello.</v></v>"),
        ("01:00:00.000", "01:00:01.000", "Hello."),
    ]


def test_srt_keeps_every_name_and_none_is_markup():
    cues = list(srt.parse(text(awkward_result(), "srt")))
    read = [(unquote(c.content.split(": ")[0]), c.start.total_seconds(), c.end.total_seconds()) for c in cues]
    assert read == EXPECTED
    assert not [cue for cue in cues if re.search(r"[<>{}\n]| \+ ", cue.content)]


def test_srt_has_overlapping_joint_and_unnamed_speakers():
    assert [(cue.end.total_seconds(), cue.content) for cue in srt.parse(text(CROSSTALK, "srt"))] == [
        (2, "Ann: ‹b›Look‹/b›\n--› (there)"),
        (3.25, "Ann + Bob: Hello."),
        (3601, "Hello."),
    ]


def test_rttm_has_ten_fields_whatever_the_names():
    rows = [line.split() for line in text(awkward_result(), "rttm").splitlines()]
    assert {len(row) for row in rows} == {10}
    read = [(unquote(r[7].replace("_", " ")), float(r[3]), float(r[3]) + float(r[4])) for r in rows]
    assert read == EXPECTED
    assert not {"None", "<unknown>"} & {row[7] for row in rows}


def test_rttm_has_a_row_for_each_speaker_of_a_turn():
    assert text(CROSSTALK.model_copy(update={"episode": "pilot"}), "rttm").splitlines() == [
        "SPEAKER Ward_9/pilot 1 0.000 2.000 <NA> <NA> Ann <NA> <NA>",
        "SPEAKER Ward_9/pilot 1 1.000 2.250 <NA> <NA> Ann <NA> <NA>",
        "SPEAKER Ward_9/pilot 1 1.000 2.250 <NA> <NA> Bob <NA> <NA>",
        "SPEAKER Ward_9/pilot 1 3600.000 1.000 <NA> <NA> <unknown> <NA> <NA>",
    ]


def test_otio_keeps_every_name_and_the_heading():
    result = awkward_result()
    assert [(m.name, *seconds(m.marked_range)) for m in marked_clip(result).markers] == EXPECTED
    timeline = otio.core.deserialize_json_from_string(text(result, "otio"))
    kept = timeline.metadata["castlist"]
    assert (kept["series"], kept["episode"], dict(kept["meta"])) == ("Ward 9", "a --> b\n1", HEADING["meta"])


def test_edl_keeps_every_name_for_avid_and_for_resolve_and_the_heading():
    read = events(awkward_result())
    assert [(unquote(e.markers[0].name), *seconds(e.source_range)) for e in read] == EXPECTED
    assert [resolve_marker(event) for event in read] == [([name], 25) for name in AWKWARD]
    assert read[0].metadata["cmx_3600"]["comments"][1:] == [
        "CASTLIST series=Ward 9",
        "CASTLIST episode=a --> b%0A1",
        "CASTLIST revision=3",
        "CASTLIST meta.house%7Cid==A1%0A-->",
    ]


def test_edl_events_change_with_the_company_on_screen_and_never_overlap():
    tracks = [
        track("Ann", 0, 2),
        track("Bob", 1, 3),
        track("Bob", 3, 4),
        track(None, 4, 5),
        track("Bob", 6, 7),
    ]
    assert [(resolve_marker(e)[0], *seconds(e.source_range)) for e in events(result_with(tracks))] == [
        (["Ann"], 0, 1),
        (["Ann", "Bob"], 1, 2),
        (["Bob"], 2, 4),
        (["Bob"], 6, 7),
    ]


def test_edl_counts_on_past_999_events():
    edl = text(result_with([track("Ann", 2 * n, 2 * n + 1) for n in range(1001)]), "edl")
    assert re.findall(r"^\d+", edl, re.MULTILINE)[-3:] == ["999", "1000", "1001"]


@pytest.mark.parametrize(("nominal", "rate", "origin"), RATES)
def test_markers_are_in_the_sources_timecode(nominal, rate, origin):
    frames = [0, 2, 1798, 1800, 3596, 17982, 35964, 90000]
    tracks = [track(f"N{n}", round(n / rate, 3), round((n + 1) / rate, 3)) for n in frames]
    result = result_with(tracks, frame_rate=round(rate, 6), timecode=origin)
    first = Timecode(nominal, origin or "00:00:00:00")
    edl, drops = text(result, "edl"), ";" in (origin or "")

    labels = [str(Timecode(nominal, frames=first.frames + n)) for n in frames]
    assert re.findall(r"LOC: (\S+)", edl) == labels
    assert edl.splitlines()[1] == ("FCM: DROP FRAME" if drops else "FCM: NON-DROP FRAME")
    wanted = [(first.frame_number + n, 1) for n in frames]
    for ranges in (
        [event.source_range for event in events(result, rate)],
        [marker.marked_range for marker in marked_clip(result).markers],
    ):
        assert [(each.start_time.value, each.duration.value) for each in ranges] == wanted
    assert marked_clip(result).source_range.start_time.rate == rate


def test_a_result_with_nobody_in_it_exports_as_empty_files():
    nobody = result_with()
    assert table(nobody) == events(nobody) == list(marked_clip(nobody).markers) == []
    assert not webvtt.from_string(text(nobody, "vtt")).captions
    assert text(nobody, "jsonl") == text(nobody, "srt") == text(nobody, "rttm") == ""
