"""Real subtitles, and the test files of ttconv, pysubs2 and the W3C, against their expected results."""

import json
import re
from itertools import pairwise

import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.subtitles.reader import read_subtitles
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from tests.text_aligner.samples import spoken

AWKWARD = {
    "01-empty-cue.srt": [(3, 4, "", "Hi.")],
    "02-blank-line-in-cue.srt": [(1, 2, "", "Wait, please."), (3, 4, "", "No.")],
    "05-no-milliseconds.srt": [(20, 24, "", "Hi.")],
    "06-utf16.srt": [(1, 2, "", "Café.")],
    "07-no-fps.sub": [(1, 2, "", "Hi.")],
    "10-id-leak.vtt": [(3, 4, "", "Hi.")],
    "11-voice.vtt": [(1, 2, "Ann", "Hi.")],
}


def load(path):
    return TextFile(path.name, path.read_bytes())


def texts(path):
    return [" ".join(line.text for line in cue.lines) for cue in read_subtitles(load(path))]


def turns(path):
    aligned = align_text(load(path), None, frame_rate=24)
    return [(turn.start, turn.end, "".join(turn.speakers), turn.text) for turn in aligned.turns]


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_file_gives_its_listed_result(real_data, name):
    assert turns(real_data / "awkward" / name) == AWKWARD[name]


def test_a_short_timestamp_costs_no_other_cue(real_data):
    found = turns(real_data / "awkward/04-short-timestamp.srt")
    assert (3, 4, "", "Hi.") in found
    assert found == sorted(found)


def test_two_tagged_speakers_are_parted(real_data):
    aligned = align_text(load(real_data / "awkward/08-two-tagged-speakers.srt"), None)
    assert spoken(aligned) == [
        ("Ann", "Got it."),
        ("O'Day", "Good. Now leave."),
        ("Ann", "Day one. All quiet."),
    ]


@pytest.mark.parametrize(
    "name", ["BeginDur001", "MediaSeqTiming001", "TimeExpressions001", "br-in-span-001", "timing-on-span-001"]
)
def test_imsc_text_is_shown_when_the_suite_says(real_data, name):
    (expected,) = (real_data / "formats/imsc").glob(f"*_{name}.txt")
    changes = [line.split() for line in expected.read_text().splitlines()]
    shown = [float(at) for (start, sign), (end, _) in pairwise(changes) if sign == "+" for at in (start, end)]
    cues = read_subtitles(load(expected.with_name(f"{name}.ttml")))
    assert [at for cue in cues for at in (cue.start, cue.end)] == pytest.approx(shown, abs=1e-6)


@pytest.mark.parametrize("name", ["ttml_example", "ttml_example2", "ttml_example_apple"])
def test_ttml_has_the_rows_and_times_of_its_conversion_to_ass(real_data, name):
    def rows(suffix):
        cues = read_subtitles(load(real_data / "formats/ass-ttml-pysubs2" / f"{name}.{suffix}"))
        return [field for cue in cues for line in cue.lines for field in (cue.start, cue.end, line.text)]

    assert rows("ttml") == pytest.approx(rows("ass"), abs=0.006)


@pytest.mark.parametrize("name", ["entities", "tags", "timestamps"])
def test_webvtt_text_is_that_of_the_suites_trees_less_ruby_glosses(real_data, name):
    path = real_data / "formats/webvtt" / f"{name}.vtt"
    trees = [case["expectedTree"] for case in json.loads(path.with_suffix(".json").read_text())]
    nodes = [re.findall(r'^\| +"(.*)"$', re.sub(r"<rt>\n.*\n.*", "", tree), re.MULTILINE) for tree in trees]
    found = ["".join(line.text for line in cue.lines) for cue in read_subtitles(load(path))]
    assert found == ["".join(text).strip() for text in nodes]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("webvtt/arrows.vtt", [f"text{at}" for at in range(6)]),
        ("webvtt/ids.vtt", [f"text{at}" for at in range(5)]),
        ("webvtt/newlines.vtt", [f"text{at}" for at in range(4)]),
        ("webvtt/timings-omitted-hours.vtt", [f"text{at}" for at in range(3)]),
        ("webvtt/header-garbage.vtt", ["text"]),
        ("webvtt/stylesheets.vtt", ["text"]),
        ("ebu-stl/multi_tti_subtitle.stl", ["Foo Bar Baz"]),
    ],
)
def test_only_the_text_of_cues_is_read(real_data, name, expected):
    assert texts(real_data / "formats" / name) == expected


@pytest.mark.parametrize(
    ("name", "cues", "start", "words"),
    [
        ("ebu-stl/br_new_colors.stl", 1, 0.04, 6),
        ("ebu-stl/cumulative_set.stl", 5, 0.04, 9),
        ("ebu-stl/overlapping_tti.stl", 2, 1, 4),
        ("ebu-stl/test_tcp_processing.stl", 1, 36000, 4),
        ("scc/mix-rows-roll-up.scc", 16, 0.934, 59),
        ("scc/paint-on.scc", 2, 173.774, 18),
        ("scc/pop-on.scc", 3, 3777.907, 12),
        ("srt/alignment.srt", 9, 0, 45),
        ("srt/extended-tags.srt", 1, 136.612, 5),
        ("webvtt/timings-60.vtt", 4, 0, 4),
        ("webvtt/whitespace-chars.vtt", 4, 0, 4),
    ],
)
def test_no_word_is_lost_or_repeated(real_data, name, cues, start, words):
    path = real_data / "formats" / name
    assert read_subtitles(load(path))[0].start == pytest.approx(start, abs=0.001)
    assert (len(texts(path)), len(" ".join(texts(path)).split())) == (cues, words)


@pytest.mark.parametrize(
    ("name", "cause"), [("signature-bom", "no SRT, WebVTT"), ("timings-too-short", "line 6 has times")]
)
def test_webvtt_with_no_cues_or_unreadable_times_is_refused(real_data, name, cause):
    with pytest.raises(RefusedInput, match=cause):
        texts(real_data / "formats/webvtt" / f"{name}.vtt")


@pytest.mark.parametrize("line", ["Café.", "It costs £5.", "A crème brûlée, Zoë.", "¿Qué pasa, niño?"])
def test_one_accented_line_in_an_english_episode_is_read_as_western(real_data, line):
    episode = (real_data / "text/friends-s01e01/subtitles.srt").read_bytes()
    assert TextFile("episode.srt", episode + line.encode("cp1252")).text().endswith(line)
