import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.scripts.reader import read_script
from castlist.text_aligner.settings import LayoutSettings
from castlist_core.errors import RefusedInput
from tests.text_aligner.samples import file, spoken, srt

DIALOGUE = [
    ("Ann", "Did you lock the boathouse door last night?"),
    ("Bo", "I thought that you had the key."),
    ("Ann", "I gave it back. Remember one thing: I never lose keys."),
    ("Bo", "Then we are both in trouble."),
]
LAYOUTS = {
    "colons, under credits": """\
        The Boathouse
        Written by: Somebody Else

        Ann: Did you lock the boathouse door last night?
        BO (yawning): I thought that you had the key.
        He turns out his pockets.
        ann: I gave it back. [sternly] Remember one thing: I never lose keys.
        Bo : Then we are both in trouble.
        """,
    "hanging indents": """\
        Ann: Did you lock the boathouse
             door last night?
         Bo: I thought that you had the key.
        Ann: I gave it back.

             Remember
             one thing: I never lose keys.
         Bo: Then we are both in trouble.
        """,
    "labels on their own lines": "".join(f"{name}:\n\n{line}\n\n" for name, line in DIALOGUE),
    "capitals without colons": "".join(f"{name.upper()} {line}\n" for name, line in DIALOGUE),
    "tabs": "".join(f"{name}\t{line}\n" for name, line in DIALOGUE),
    "indented screenplay": """\
        1   EXT. JETTY - DAY   1

        THE DOOR

        swings in the wind.

                            ANN
                  Did you lock the boathouse door
                  last night?

                            BO
                       (yawning)
                  I thought that you had the key.

                            ANN
                  I gave it back.
                            (MORE)

                                                    CONTINUED:
                            ANN (CONT'D)
                  Remember one thing: I never lose keys.

                            BO
                  Then we are both in trouble.
        """,
    "flat screenplay": "".join(f"{name.upper()}\n{line}\nA gull lands.\n" for name, line in DIALOGUE),
    "double-spaced screenplay": "".join(f"{name.upper()}\n\n{line}\n\n" for name, line in DIALOGUE),
    "names without capitals": "".join(f"{name}\n{line}\n\n" for name, line in DIALOGUE) + "Ann\nOh.\nBo\nAh.",
    "two columns": """\
                  ANN                            BO
        Did you lock the boathouse     I thought that you had
        door last night?               the key.

                  ANN                            BO
        I gave it back. Remember       Then we are both
        one thing:                     in trouble.
        I never lose keys.
        """,
    "HTML paragraphs": """\
        <html><head><title>Notes: none</title><style>p {color: red}</style></head><body>
        <p><b>Ann:</b> Did you lock the
        boathouse door last night?<p><strong>Bo</strong>: &lt;yawns&gt; I thought that you had the key.
        <p><b>Ann:</b>&nbsp;I gave it back. Remember
        one thing: <i>I</i> never lose keys.<br><b>B</b>o: Then we are both in trouble.
        """,
    "HTML table": "<table>" + "".join(f"<tr><td>{name}</td><td>{line}</td></tr>" for name, line in DIALOGUE),
    "HTML preformatted": "<pre>" + "".join(f"     {name.upper()}\n  {line}\n\n" for name, line in DIALOGUE),
    "HTML with tags left open": "<font>" * 3000 + "".join(f"{name}: {line}<br>" for name, line in DIALOGUE),
}


def turns_under(*labels):
    """One turn for each label, from a transcript that uses them in this order."""
    lines = [f"Line number {at} is here." for at in range(len(labels))]
    script = "\n\n".join(f"{label}: {line}" for label, line in zip(labels, lines, strict=True))
    return align_text(srt(*lines), file(script)).turns


@pytest.mark.parametrize("script", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_speakers(script):
    subtitles = srt(*(line for _, line in DIALOGUE))
    assert spoken(align_text(subtitles, file(script))) == DIALOGUE


def test_credits_and_directions_are_not_speakers():
    script = file("Written by: Di\nOriginal Airdate: May\n\nCUT TO: a lake\n\nAnn: Hello there.")
    speeches = read_script(script, LayoutSettings()).speeches
    assert [speech.label.names for speech in speeches if speech.label.names] == [("Ann",)]


def test_screenplay_names_may_hold_digits_and_signs():
    script = file("INT. HALL - DAY\n\nR-2B\nBeep.\n\nGUARD #1 (cont'd)\nHalt.\n")
    assert spoken(align_text(srt("Beep.", "Halt."), script)) == [("R-2B", "Beep."), ("Guard #1", "Halt.")]


@pytest.mark.parametrize(
    ("label", "speakers", "off_screen"),
    [
        ("ANN (V.O.)", ("Ann",), True),
        ("ANN [OC]", ("Ann",), True),
        ("ANN VOICEOVER", ("Ann",), True),
        ("ANN'S VOICE", ("Ann",), True),
        ("ANN (CONT'D)", ("Ann",), False),
        ("ANN (taking off her hat)", ("Ann",), False),
        ("DR. O'DAY", ("Dr. O'Day",), False),
        ("MCNAB'S AUNT", ("McNab's Aunt",), False),
        ("ANN_LEE", ("Ann Lee",), False),
        ("ZOË", ("Zoë",), False),
        ("Ann, Bo and Cy", ("Ann", "Bo", "Cy"), False),
        ("Mr. and Mrs. Lee", ("Mr. Lee", "Mrs. Lee"), False),
        ("All", (), False),
    ],
)
def test_a_label_gives_readable_names_and_says_who_is_unseen(label, speakers, off_screen):
    turn = turns_under("Di", label)[1]
    assert (turn.speakers, turn.off_screen) == (speakers, off_screen)


def test_a_character_keeps_the_spelling_that_was_typed_with_care():
    assert {turn.speakers for turn in turns_under("DEWITT", "DEWITT", "DeWitt", "dewitt")} == {("DeWitt",)}


def test_a_label_that_narrates_belongs_to_the_character_who_opens_it():
    turns = turns_under("Ann", "Ann", "Ann", "Ann turning round slowly to look at Bo", "Man in a hat")
    assert [turn.speakers for turn in turns[3:]] == [("Ann",), ("Man in a hat",)]


def test_a_slip_is_mended_but_a_similar_short_name_is_somebody_else():
    turns = turns_under(*["Margot"] * 10, *["Jean"] * 10, "Magrot", "Joan")
    assert [turn.speakers for turn in turns[-2:]] == [("Margot",), ("Joan",)]


def test_coded_labels_take_the_names_in_the_directions():
    script = file("[Enter Margot, and Cuthbert.]\nMRGT: Is that you there?\nCUTH: Who else would it be?")
    aligned = align_text(srt("Is that you there?", "Who else would it be?"), script)
    assert [turn.speakers for turn in aligned.turns] == [("Margot",), ("Cuthbert",)]


@pytest.mark.parametrize("stray", ["", "\n\nMoral: none."])
def test_a_script_without_speakers_is_refused(stray):
    story = file("It was a dark night. " * 9 + stray, "story.txt")
    with pytest.raises(RefusedInput, match=r"^story\.txt: no speakers were found"):
        align_text(srt("It was a dark night."), story)


def test_a_label_that_has_lost_its_line_break_still_opens_a_speech():
    text = "ANN: Ready?\nBO: Not yet.\nANN: It is late.BO: Go on, then.Note: none.\nBO: Wait.\n"
    script = read_script(file(text), LayoutSettings())
    assert [speech.text for speech in script.speeches[2:4]] == ["It is late.", "Go on, then.Note: none."]
