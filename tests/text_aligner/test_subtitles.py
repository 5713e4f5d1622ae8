import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.text_file import MAX_TEXT_BYTES, TextFile
from castlist_core.errors import RefusedInput
from tests.text_aligner.samples import file, spoken, srt, srt_text

ASS = """\
[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,check the timing
Dialogue: 0,0:00:01.00,0:00:02.50,Default,ANN,0,0,0,,{\\i1}Well,{\\i0} hello\\Nthere.
Dialogue: 1,0:00:01.00,0:00:02.50,Default,ANN,0,0,0,,{\\i1}Well,{\\i0} hello\\Nthere.
Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9
"""
AWKWARD = {
    "an empty cue": (
        "1\n00:00:01,000 --> 00:00:02,000\n\n2\n00:00:03,000 --> 00:00:04,000\nHi.\n",
        [(3, 4, "Hi.")],
    ),
    "a blank line in a cue": (
        "1\n00:00:01,000 --> 00:00:02,000\nWait,\n\nplease.\n\n2\n00:00:03,000 --> 00:00:04,000\nNo.\n",
        [(1, 2, "Wait, please."), (3, 4, "No.")],
    ),
    "short times, out of order": (
        "1\n00:00:03,000 --> 00:00:04,000\nHi.\n\n9999\n00:00:0,500 --> 00:00:2,00\nAn advert\n",
        [(0.5, 2, "An advert"), (3, 4, "Hi.")],
    ),
    "no milliseconds": ("1\n00:00:20 --> 00:00:24\nHi.\n", [(20, 24, "Hi.")]),
    "no numbers or blank lines": (
        "00:00:01,000 --> 00:00:02,000\nRoom\n12\n00:00:03,000 --> 00:00:04,000\nNo.\n"
        "00:00:05,000 --> 00:00:06,000\n13",
        [(1, 2, "Room 12"), (3, 4, "No."), (5, 6, "13")],
    ),
    "a spoken number": (
        "1\n00:00:01,000 --> 00:00:02,000\n25\n\n2\n00:00:03,000 --> 00:00:04,000\n26\n",
        [(1, 2, "25"), (3, 4, "26")],
    ),
    "a title, a position and markup": (
        "Pilot\n\n1\n01:00:01.5 -> 01:00:02.25 X1:9\n{\\an8}<font color='red'>Salt &amp; vinegar</font>\n",
        [(3601.5, 3602.25, "Salt & vinegar")],
    ),
    "WebVTT identifiers": (
        "WEBVTT\n\na\n00:01.000 --> 00:02.000\n\nb\n00:03.000 --> 00:04.000\nHi.\n",
        [(3, 4, "Hi.")],
    ),
    "WebVTT notes": (
        "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\nHi.\n\nNOTE check\nthis\n\n"
        "00:03.000 --> 00:04.000\n<00:03.500><c.loud>No.</c>\n",
        [(1, 2, "Hi."), (3, 4, "No.")],
    ),
    "ASS comments, layers and drawings": (ASS, [(1, 2.5, "Well, hello there.")]),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "turns"), AWKWARD.values(), ids=AWKWARD)
def test_awkward_files_lose_and_gain_no_dialogue(text, turns, line_end):
    aligned = align_text(TextFile("misnamed.txt", text.replace("\n", line_end).encode()), None)
    assert [(turn.start, turn.end, turn.text) for turn in aligned.turns] == turns


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_any_unicode_encoding_is_read(encoding):
    subtitles = file("1\n00:00:01,000 --> 00:00:02,000\nCafé.\n", encoding=encoding)
    assert spoken(align_text(subtitles, None)) == [("", "Café.")]


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("She is my fiancée, you know.", "cp1252"),
        ("Nie wiem, co się stało. Proszę usiąść.", "cp1250"),
        ("Привет, как дела?", "cp1251"),
    ],
)
def test_a_code_page_is_told_from_the_dialogue(line, encoding):
    content = srt_text(*[line] * 5).encode(encoding)
    assert align_text(TextFile("episode.srt", content), None).turns[-1].text == line


def test_dashes_part_a_cue_and_share_its_time_by_length():
    turns = align_text(srt("- Is it yours?\n- No way", "-Yes. -No."), None).turns
    assert [(turn.start, turn.end, turn.text) for turn in turns[:2]] == [
        (0, 2, "Is it yours?"),
        (2, 3, "No way"),
    ]
    assert [turn.text for turn in turns[2:]] == ["Yes.", "No."]


def test_labels_in_capitals_name_speakers():
    subtitles = srt("-ANN: Got it.\n-O'DAY: Good.\nNow leave.", "ANN:\nDay one.\nAll quiet.")
    assert spoken(align_text(subtitles, None)) == [
        ("Ann", "Got it."),
        ("O'Day", "Good. Now leave."),
        ("Ann", "Day one. All quiet."),
    ]


def test_webvtt_voices_and_ass_names_name_speakers():
    webvtt = file("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>Hi.</v> <v.loud Bo Lee>Go!\n")
    assert spoken(align_text(webvtt, None)) == [("Ann", "Hi."), ("Bo Lee", "Go!")]
    assert spoken(align_text(file(ASS), None)) == [("Ann", "Well, hello there.")]


def test_a_name_in_brackets_is_a_speaker_and_a_sound_is_not():
    subtitles = srt("[Ann] Over here.", "[Sighs] Coming, Ann.", "(door slams)", "♪ ♪")
    assert spoken(align_text(subtitles, None)) == [("Ann", "Over here."), ("", "Coming, Ann.")]


@pytest.mark.parametrize(
    "label", ["[Ann]", "[ANN]", "(Ann)", "[Ann]:", "[Ann]\n", "- [Ann]", "Ann:", ">> ANN:"]
)
def test_labels_name_speakers_whom_the_dialogue_never_mentions(label):
    subtitles = srt(f"{label} Over here.", "[Chuckles] Coming.", "[Donner]", "[Donner] Oh!")
    assert spoken(align_text(subtitles, None)) == [("Ann", "Over here."), ("", "Coming."), ("", "Oh!")]


def test_a_capital_sets_a_rare_name_apart_from_sounds_in_lower_case():
    subtitles = srt("[thunder]", *["Rain again."] * 9, "[Ann] Come in.")
    assert spoken(align_text(subtitles, None))[-1] == ("Ann", "Come in.")


@pytest.mark.parametrize("cue", ["[Ann] Ready? [Bo] Not yet.", "ANN: Ready? BO: Not yet."])
def test_two_labels_on_one_line_are_two_speakers(cue):
    assert spoken(align_text(srt(cue), None)) == [("Ann", "Ready?"), ("Bo", "Not yet.")]


def test_a_word_before_a_colon_is_not_a_speaker():
    cues = ["Look: a heron.", "Where?", "It left at 10:30.", "Pity.", "Yes.", "Tea?"]
    assert spoken(align_text(srt(*cues), None)) == [("", cue) for cue in cues]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b" \r\n\r\n", "the file is empty"),
        (bytes(range(256)) * 8, "not a text file"),
        (b"a" * (MAX_TEXT_BYTES + 1), "larger than the 8 MiB"),
        (b"Ann: This is a script.", "no SRT, WebVTT, .* cues"),
        (b"1\n00:00:01,000 --> 00:00:02,000\n[music]\n", "none of its cues holds any dialogue"),
        (
            b"1\n00:00:01,000 --> 00:00:02,000\nHi.\n\n2\n00:00:O3,000 --> 00:00:04,000\nNo.",
            "line 6 has times",
        ),
    ],
    ids=["empty", "blank", "binary", "oversized", "prose", "no dialogue", "mistyped time"],
)
def test_unusable_subtitles_are_refused_with_the_file_and_the_cause(content, cause):
    with pytest.raises(RefusedInput, match=f"^episode.srt: {cause}"):
        align_text(TextFile("episode.srt", content), None)
