"""Subtitle tracks, from a video's packets to cues."""

import random
import shutil

import numpy as np
import pytest
from av.stream import Disposition

from castlist.text_aligner.embedded import ocr, tesseract
from castlist.text_aligner.embedded.bitmaps import bitmaps
from castlist.text_aligner.embedded.repair import repair
from castlist.text_aligner.embedded.tracks import embedded_cues
from castlist.text_aligner.subtitles.cue import Cue, CueLine
from castlist_core.errors import RefusedInput
from castlist_core.languages import same_language
from castlist_core.records.captions import Caption, Captions, CaptionTrack
from tests.subtitled import FILL, OUTLINE, Track, bitmap_track, lettering, pgs, scanned, write

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
PGS = "hdmv_pgs_subtitle"
SPOKEN = [(1.0, 3.0, "Where is the harbour?"), (4.0, 6.5, "Behind the market.\nTake the second street.")]


def read(video, language=None, **scan):
    cues = embedded_cues(scanned(video, **scan), language, "film.mkv")
    return [(round(c.start, 1), round(c.end, 1), "\n".join(line.text for line in c.lines)) for c in cues]


def saying(text, language="eng", disposition=None, cues=1, **tags):
    packets = [(1 + at, 1, text.encode()) for at in range(cues)]
    return Track("subrip", packets, {"language": language, **tags}, disposition)


@pytest.mark.parametrize(
    ("container", "codec", "content"),
    [
        ("matroska", "subrip", "<i>Café, sir?</i>\r\n{\\an8}No.".encode()),
        ("matroska", "ass", "0,0,Default,,0,0,0,,{\\i1}Café, sir?\\NNo.".encode()),
        ("matroska", "webvtt", "<c.red>Café, sir?</c>\nNo.".encode()),
        ("webm", "webvtt", "Café, sir?\nNo.".encode()),
        ("mp4", "mov_text", b"\0\x0f" + "Café, sir?\nNo.".encode()),
    ],
)
def test_text_tracks_are_read_without_their_markup(container, codec, content):
    assert read(write([Track(codec, [(0, 2, content)])], container)) == [(0.0, 2.0, "Café, sir?\nNo.")]


@pytest.mark.parametrize(
    ("codec", "content"), [("webvtt", b"<v Ann>Hello."), ("ass", b"0,0,Default,Ann,0,0,0,,Hello.")]
)
def test_a_track_keeps_the_speakers_that_it_names(codec, content):
    captions = scanned(write([Track(codec, [(1, 2, content)])]))
    assert embedded_cues(captions, None, "film.mkv") == [Cue(1.0, 3.0, (CueLine("Hello.", "Ann"),))]


def test_drawings_and_repeated_layers_are_dropped():
    events = [b"0,0,A,,0,0,0,,Hello.", b"1,1,A,,0,0,0,,{\\bord2}Hello.", b"2,0,A,,0,0,0,,{\\p1}m 0 0 l 9 9"]
    assert read(write([Track("ass", [(1, 2, event) for event in events])])) == [(1.0, 3.0, "Hello.")]


def test_times_count_from_the_first_frame_and_stay_within_the_picture():
    track = Track("subrip", [(1, 1, b"Before."), (4, 2, b"Across."), (8, 9, b"Last."), (30, 1, b"After.")])
    assert read(write([track]), origin=5, end=6) == [(0.0, 1.0, "Across."), (3.0, 6.0, "Last.")]


def test_a_jump_in_the_pictures_clock_moves_the_subtitles_too():
    assert read(write([saying("Hello.")]), shift=20) == [(21.0, 22.0, "Hello.")]


def test_a_video_without_subtitles_gives_none():
    assert embedded_cues(scanned(write([])), "en", "film.mkv") is None


def test_a_track_is_stored_with_its_tags_and_flags():
    flags = Disposition.forced | Disposition.hearing_impaired
    [track] = scanned(write([saying("Oui.", "fre", flags, title="SDH")])).tracks
    assert (track.language, track.title, track.forced, track.hearing_impaired) == ("fre", "SDH", True, True)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Français".encode("latin-1"), "Français"),
        ("“Forcé”".encode("cp1252"), "“Forcé”"),
        ("Français 日本語".encode(), "Français 日本語"),
        ("日本語 ".encode() + b"\xe9", "日本語 é"),
        (b"no letter: \x81", "no letter: \ufffd"),
    ],
)
def test_a_tags_bytes_that_are_not_utf_8_are_read_as_windows_1252(written, text):
    blank = "#" * len(written)
    video = write([saying("Oui.", blank, title=blank)]).replace(blank.encode(), written)
    [track] = scanned(video).tracks
    assert (track.title, track.language) == (text, text)


@pytest.mark.parametrize(("language", "text"), [(None, "Ja."), ("en-GB", "Yes."), ("fra", "Oui.")])
def test_the_full_track_is_chosen_by_language_or_else_by_default(language, text):
    tracks = [
        saying("Forced.", "eng", Disposition.forced | Disposition.default, cues=6),
        saying("Titled.", "eng", title="Signs & songs", cues=6),
        saying("Sparse.", "eng"),
        saying("Yes.", "eng", cues=6),
        saying("Oui.", "fre", cues=6),
        saying("Ja.", "ger", Disposition.default, cues=6),
    ]
    assert read(write(tracks), language)[0][2] == text


def test_text_is_preferred_to_bitmaps_only_within_a_language():
    tracks = [bitmap_track(PGS, SPOKEN), saying("Oui.", "fre"), saying("Yes.", "eng")]
    assert read(write(tracks)) == [(1.0, 2.0, "Yes.")]


@needs_tesseract
def test_dark_letters_in_a_light_box_are_read():
    boxed = np.where(lettering("Mind the step.") == FILL, OUTLINE, FILL).astype(np.uint8)
    assert read(write([Track(PGS, [(1, 2, pgs(boxed))])])) == [(1.0, 3.0, "Mind the step.")]


def test_an_absent_language_is_refused_with_those_there_are():
    with pytest.raises(RefusedInput, match=r"film\.mkv: it has no subtitles in 'es', only: fre, ger"):
        read(write([saying("Oui.", "fre"), saying("Ja.", "ger")]), "es")


def test_an_untagged_track_is_taken_to_be_in_the_language_asked_for():
    assert read(write([saying("Oui.", "fre"), saying("Yes.", "und")]), "en")[0][2] == "Yes."


def test_past_the_size_limit_the_default_track_is_kept_and_a_dropped_one_is_refused():
    default = saying("Yes.", "eng", Disposition.default, cues=4)
    video = write([saying("Ja.", "ger", cues=4), saying("Oui.", "fre", cues=4), default])
    assert len(read(video, max_bytes=2500)) == 4
    with pytest.raises(RefusedInput, match="too large"):
        read(video, "fr", max_bytes=2500)


def test_a_track_with_no_decoder_is_refused():
    with pytest.raises(RefusedInput, match="teletext"):
        embedded_cues(Captions(tracks=(CaptionTrack(language="eng", codec=None),)), None, "film.ts")


@needs_tesseract
@pytest.mark.parametrize("codec", [PGS, "dvd_subtitle", "dvb_subtitle"])
def test_bitmap_tracks_are_read_with_their_times(codec):
    assert read(write([bitmap_track(codec, SPOKEN)])) == SPOKEN


@needs_tesseract
def test_texts_keep_their_times_across_batches(monkeypatch):
    monkeypatch.setattr(tesseract, "_BATCH", 2)
    cues = [(at * 2.0, at * 2.0 + 1, f"Take {word}.") for at, word in enumerate(["one", "two", "three"])]
    assert read(write([bitmap_track(PGS, cues)])) == cues


@needs_tesseract
def test_a_language_that_tesseract_cannot_read_is_refused():
    with pytest.raises(RefusedInput, match="apt install tesseract-ocr-tlh"):
        tesseract.Tesseract("tlh", "film.mkv")


@needs_tesseract
def test_too_many_pictures_are_refused(monkeypatch):
    monkeypatch.setattr(ocr, "MAX_PICTURES", 1)
    with pytest.raises(RefusedInput, match="more than 1 pictures"):
        read(write([bitmap_track(PGS, SPOKEN)]))


def test_without_tesseract_only_a_chosen_bitmap_track_is_refused(monkeypatch, tmp_path):
    video = write([bitmap_track(PGS, SPOKEN), saying("Oui.", "fre")])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert read(video, "fr") == [(1.0, 2.0, "Oui.")]
    with pytest.raises(RefusedInput, match="apt install tesseract-ocr"):
        read(video, "en")


def test_a_bitmap_that_is_sent_again_counts_once_and_one_never_cleared_ends():
    hello, bye = pgs(lettering("Hello.")), pgs(lettering("Bye."))
    [track] = scanned(write([Track(PGS, [(1, None, hello), (2, None, hello), (3, None, bye)])])).tracks
    assert [(bitmap.start, bitmap.end) for bitmap in bitmaps(track)] == [(1, 3), (3, 13)]


@pytest.mark.parametrize("codec", [PGS, "dvd_subtitle", "dvb_subtitle"])
def test_a_damaged_bitmap_never_costs_the_one_before(codec):
    [track] = scanned(write([bitmap_track(codec, SPOKEN)])).tracks
    chance = random.Random(4)
    for _ in range(40):
        content = bytearray(track.captions[0].content)
        for _ in range(3):
            content[chance.randrange(chance.choice([40, len(content)]))] = chance.randrange(256)
        damaged = Caption(start=20, seconds=None, content=bytes(content[: chance.choice([9, 200, None])]))
        found = list(bitmaps(track.model_copy(update={"captions": (*track.captions, damaged)})))
        assert [round(bitmap.end, 1) for bitmap in found[:2]] == [3.0, 6.5]


@pytest.mark.parametrize(
    ("misread", "mended"),
    [
        ("l think | know. lt's late.", "I think I know. It's late."),
        ("l'm sure l'II caII.", "I'm sure I'll call."),
        ("THlS is McIntyre's, Henry III.", "THIS is McIntyre's, Henry III."),
        ("Well,maybe.Then go.", "Well, maybe. Then go."),
        ("[ sighs ] It's 1,000 litres of oil.", "[ sighs ] It's 1,000 litres of oil."),
    ],
)
def test_strokes_and_spaces_are_mended(misread, mended):
    assert repair([misread], english=True) == [mended]


def test_the_track_is_its_own_dictionary():
    known = ["Ingrid went to the harbour."] * 3
    assert repair([*known, "lngrid went tothe har bour."], english=True)[-1] == known[0]


def test_a_french_article_is_not_taken_for_a_pronoun():
    assert repair(["Il voit l'eau."], english=False) == ["Il voit l'eau."]


@pytest.mark.parametrize(("a", "b"), [("en", "eng"), ("en-GB", "EN_us"), ("fre", "fra"), ("chi", "zh-Hant")])
def test_spellings_of_one_language_match(a, b):
    assert same_language(a, b)


@pytest.mark.parametrize(("a", "b"), [("en", "fr"), (None, None), ("und", "und"), ("en", "not a tag")])
def test_other_and_unknown_languages_do_not_match(a, b):
    assert not same_language(a, b)
