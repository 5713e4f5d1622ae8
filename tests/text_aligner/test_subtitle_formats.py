"""MicroDVD, TTML, EBU-STL and SCC, in files that the tests write."""

import contextlib
import random
import struct

import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.subtitles.reader import read_subtitles
from castlist.text_aligner.subtitles.utterances import utterances_of
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import FrameRateNeeded, RefusedInput
from tests.text_aligner.samples import invented_dialogue, spoken, srt_text

LOAD, SHOW, ERASE, ROLL_UP, RETURN, PAINT = (
    "9420 9420",
    "942f 942f",
    "942c 942c",
    "9425 9425",
    "94ad 94ad",
    "9429 9429",
)
ROW_14, ROW_15 = "94d0 94d0", "9470 9470"
NTSC = 'ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001" ttp:timeBase="smpte"'


def as_file(content):
    return TextFile("episode", content.encode() if isinstance(content, str) else content)


def read(content, frame_rate=None, digits=3):
    return [
        (round(cue.start, digits), round(cue.end, digits), "|".join(line.text for line in cue.lines))
        for cue in read_subtitles(as_file(content), frame_rate)
    ]


def voices(content):
    return [said.text for said in utterances_of(read_subtitles(as_file(content)), LayoutSettings())]


def ttml(body, parameters="", head=""):
    spaces = "".join(
        f' xmlns:{prefix}="http://www.w3.org/ns/ttml#{name}"'
        for prefix, name in [("ttp", "parameter"), ("ttm", "metadata"), ("tts", "styling")]
    )
    content = f"<head>{head}</head><body>{body}</body>"
    return f'<tt xmlns="http://www.w3.org/ns/ttml"{spaces} {parameters}>{content}</tt>'


def stl_block(start, end, text, extension=0xFF, comment=False):
    times = (bytes([at // 3600, at // 60 % 60, at % 60, 0]) for at in (start, end))
    return struct.pack("<3xBx4s4s2x?", extension, *times, comment) + text.ljust(112, b"\x8f")


def stl(*blocks, table=b"00"):
    return (b"850STL25.011" + table).ljust(1024) + b"".join(blocks)


def typed(text):
    return text.encode().ljust(len(text) + len(text) % 2, b"\x80").hex(" ", 2)


def scc(*lines):
    rows = (f"00:{at // 60:02}:{at % 60:02};02\t{' '.join(codes)}" for at, *codes in lines)
    return "\n\n".join(["Scenarist_SCC V1.0", *rows])


def test_microdvd_is_timed_by_its_own_rate_before_the_videos():
    assert read("{24}{48}{y:i}Hi,|/Ann.", 24) == [(1, 2, "Hi,|Ann.")]
    assert read("{1}{1}25,000\n{25}{50}Hi.", 24) == [(1, 2, "Hi.")]


def test_microdvd_with_no_rate_asks_for_one():
    with pytest.raises(FrameRateNeeded, match=r"^episode: .*Give the video, or the rate with --fps"):
        read("{24}{48}25")


def test_a_cue_with_no_end_lasts_until_the_next_or_five_seconds():
    assert read("{10}{}One\n{20}{}Two\nrows", 10) == [(1, 2, "One"), (2, 7, "Two|rows")]


@pytest.mark.parametrize(
    ("parameters", "time", "seconds"),
    [
        ('ttp:tickRate="10000000"', "25000000t", 2.5),
        ("", "1500ms", 1.5),
        ('ttp:frameRate="25"', "10:00:01:05", 36001.2),
        (
            NTSC,
            "01:00:00:00",
            3603.6,
        ),
        (
            f'{NTSC} ttp:dropMode="dropNTSC"',
            "01:00:00:00",
            3599.996,
        ),
    ],
)
def test_ttml_times_follow_the_files_parameters(parameters, time, seconds):
    assert read(ttml(f'<p begin="{time}" dur="1s">Hi.</p>', parameters))[0][0] == seconds


def test_ttml_times_count_from_the_parent_and_end_with_it():
    body = '<div begin="10s" end="14s"><p begin="1s" end="9s">Hi.</p></div>'
    body += '<p><span begin="20s" end="21s">No.</span></p>'
    assert read(ttml(body)) == [(11, 14, "Hi."), (20, 21, "No.")]


def test_ttml_paragraphs_shown_together_are_rows_of_one_cue():
    body = (
        '<p begin="1s" end="2s">It is<metadata>check</metadata></p><p begin="1s" end="2s">late<br/>now.</p>'
    )
    assert read(ttml(body)) == [(1, 2, "It is|late|now.")]


def test_ttml_agents_name_speakers():
    head = "".join(
        f'<ttm:agent xml:id="{name[0]}"><ttm:name>{name}</ttm:name></ttm:agent>' for name in ("Ann", "Bo")
    )
    body = (
        '<p begin="1s" end="2s" ttm:agent="A">Are you<br/>there? <span ttm:agent="B">Yes.</span></p>'
        '<div ttm:agent="A B"><p begin="3s" end="4s">Good.</p></div>'
    )
    aligned = align_text(as_file(ttml(body, head=head)), None)
    assert spoken(aligned) == [("Ann", "Are you there?"), ("Bo", "Yes."), ("Ann & Bo", "Good.")]


def test_another_colour_is_another_voice_except_inside_a_sentence():
    text = b"\x0b\x0bIs it\x01really\x07you?\x03Yes, it\x8a\x8a\x03is.\x8a\x8aGood."
    assert voices(stl(stl_block(1, 2, text))) == ["Is it really you?", "Yes, it is.", "Good."]
    body = '<p begin="1s" end="2s">You?<br/><span style="s">Yes.</span></p>'
    assert voices(ttml(body, head='<style xml:id="s" tts:color="yellow"/>')) == ["You?", "Yes."]


def test_stl_keeps_broadcast_times_and_overlaps_and_skips_comments():
    content = stl(
        stl_block(36000, 36005, b"Caf\xc2e ", extension=0),
        stl_block(36000, 36005, b"private", extension=0xFE),
        stl_block(36000, 36005, b"noir."),
        stl_block(36001, 36002, b"check this", comment=True),
        stl_block(36002, 36003, b"No."),
    )
    assert read(content) == [(36000, 36005, "Café noir."), (36002, 36003, "No.")]


def test_stl_is_decoded_by_the_table_that_it_names():
    assert read(stl(stl_block(1, 2, "Да".encode("iso8859_5")), table=b"01")) == [(1, 2, "Да")]


def test_a_pop_on_caption_lasts_from_when_it_is_shown_until_it_is_erased():
    content = scc((1, LOAD, ROW_15, typed("two"), ROW_14, typed("One")), (3, SHOW), (12, ERASE))
    assert read(content, digits=0) == [(3, 12, "One|two")]


def test_a_roll_up_row_is_read_once():
    content = scc(
        *((at, ROLL_UP, RETURN, ROW_15, typed(row)) for at, row in [(1, "One"), (3, "two"), (20, "three")])
    )
    assert read(content, digits=0) == [(1, 3, "One"), (3, 8, "two"), (20, 25, "three")]


def test_painting_over_a_row_starts_another_cue():
    content = scc(
        (1, PAINT, ROW_14, typed("One"), ROW_15, typed("two")), (3, PAINT, ROW_14, typed("Go")), (5, ERASE)
    )
    assert read(content, digits=0) == [(1, 3, "One|two"), (3, 5, "Go")]


def test_scc_replaces_stand_ins_and_leaves_out_the_second_channel():
    content = scc((1, LOAD, ROW_15, typed("CAFE"), "92a1 92a1", "1c20 1c20", typed("OTRO"), SHOW), (3, ERASE))
    assert read(content, digits=0) == [(1, 3, "CAFÉ")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{1}{1}25\n{25}{5O}Hi.", "line 2 has frames that cannot be read"),
        ("{1}{1}25\n1. {25}{50}Hi.", "line 2 has frames that cannot be read"),
        (ttml('<p begin="soon" end="2s">Hi.</p>'), 'the time "soon" cannot be read'),
        (ttml("<p>Hi.</p>"), "its text has no times"),
        (ttml("", 'ttp:tickRate="0"'), "its tickRate"),
        (ttml("<p>Salt & vinegar</p>"), "not well-formed XML"),
        (ttml("<div>" * 5000), "its XML is nested more than 64 deep"),
        ('<!DOCTYPE tt [<!ENTITY a "b">]>' + ttml(""), "its XML declares entities"),
        (stl(stl_block(1, 2, b"Hi."))[:-9], "this EBU-STL file is cut short"),
        (stl(stl_block(1, 2, b"Hi", extension=0)), "this EBU-STL file is cut short"),
        (scc((1, "94zz")), "line 3 is not a timecode and caption codes"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "stl",
)
def test_broken_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(RefusedInput, match=f"^episode: {cause}"):
        read(content)


def in_every_format(cues):
    return [
        srt_text(*(text for _, _, text in cues)).encode(),
        "\n".join(f"{{{25 * start}}}{{{25 * end}}}{text}" for start, end, text in cues).encode(),
        ttml("".join(f'<p begin="{start}s" end="{end}s">{text}</p>' for start, end, text in cues)).encode(),
        stl(*(stl_block(start, end, text.encode()) for start, end, text in cues)),
        scc(
            *(
                line
                for start, end, text in cues
                for line in [(start, LOAD, typed(text[:8]), typed(text[8:])), (start, SHOW), (end, ERASE)]
            )
        ).encode(),
    ]


def invented_cues(seed):
    return [(4 * at, 4 * at + 3, text) for at, (_, text) in enumerate(invented_dialogue(seed, 20))]


@pytest.mark.parametrize("seed", range(5))
def test_every_format_gives_the_same_cues(seed):
    cues = invented_cues(seed)
    for content in in_every_format(cues):
        assert read(content, 25, digits=0) == cues


@pytest.mark.parametrize("seed", range(5))
def test_a_damaged_file_is_read_or_refused_and_never_crashes(seed):
    chance = random.Random(seed)
    for content in in_every_format(invented_cues(seed)[:4]) * 20:
        damaged = bytearray(content)
        for _ in range(3):
            damaged[chance.randrange(len(damaged))] = chance.choice([chance.randrange(256), *b"0149:<{"])
        with contextlib.suppress(RefusedInput):
            assert all(0 <= start <= end < float("inf") for start, end, _ in read(bytes(damaged), 25))
