"""Which labels are one character, and which are not."""

import random

import pytest

from castlist.text_aligner.cast import Cast
from castlist.text_aligner.labels import Label, read_label
from castlist.text_aligner.scripts.script import ScriptBuilder
from castlist.text_aligner.settings import CastSettings
from castlist_core.records.text import CastMember


def cast_of(labels, prose="", listed=(), between=("Zed",)):
    """A cast in which, unless `between` is empty, no two of the labels answer each other."""
    script = ScriptBuilder()
    script.add_direction(prose)
    for label in labels:
        for speaker in (label, *between):
            script.open_speech(speaker, "Yes.")
    return Cast(script.build(), [], CastSettings(), listed)


def name(cast, label):
    return " & ".join(cast.speakers(read_label(label)))


@pytest.mark.parametrize(
    ("usual", "rare", "prose"),
    [
        ("Margot", "MARGOT (V.O.)", ""),
        ("Margot", "Magrot", ""),
        ("Margot", "MRGT", ""),
        ("Margot", "MARG", ""),
        ("Ann", "Ann Lee", "We see Ann."),
        ("Ann Lee", "Lee", "We see Ann."),
        ("Ann Lee", "Dr. Lee", "We see Dr. Ann Lee."),
        ("Ann", "Dr. Lee", "We see Dr. Ann Lee."),
        ("Dr. Lee", "Lee", ""),
        ("Tall Man", "The Tall Man", ""),
    ],
)
def test_a_plain_alias_takes_the_usual_name(usual, rare, prose):
    assert name(cast_of([usual] * 20 + [rare], prose), rare) == usual


@pytest.mark.parametrize(
    ("usual", "rare", "prose"),
    [
        ("Marisa", "MARA", ""),
        ("Rolf", "Ralf", ""),
        ("Maria", "Mario", ""),
        ("Daniel", "Daniela", ""),
        ("Harry", "Larry", ""),
        ("Karen", "Karin", "We see Karin."),
        ("Guard 1", "Guard 2", ""),
        ("Guard A", "Guard B", "We see Guard A."),
        ("Policeman", "Policemen", ""),
        ("Mr. Okafor", "Mrs. Okafor", ""),
        ("Okafor", "Mrs. Okafor", ""),
        ("Mother", "Young Mother", "We see Mother."),
        ("Ann", "Young Ann", "We see Ann, and Young Ann."),
        ("Ann", "Vampire Ann", "We see Ann, and Vampire Ann."),
        ("Ann", "Ann's Lawyer", "We see Ann."),
        ("Ann", "Ann Jr.", "We see Ann."),
        ("Ann", "Ann Lee", "We see Ann, and Ann Roe."),
        ("Ann Lee", "Dr. Lee", "We see Ann."),
    ],
)
def test_similar_people_stay_apart(usual, rare, prose):
    cast = cast_of([usual] * 20 + [rare], prose)
    assert name(cast, rare) != name(cast, usual) == usual


@pytest.mark.parametrize("rare", ["Magrot", "MRGT", "Margot Lee"])
def test_labels_that_answer_each_other_are_two_people(rare):
    cast = cast_of(["Margot"] * 20 + [rare], "We see Margot.", between=())
    assert name(cast, rare) != name(cast, "Margot")


def test_codes_take_their_names_from_the_directions_and_no_name_goes_to_two():
    cast = cast_of(["MRSA"] * 9 + ["MARA", "THEO"], "We see Marisa and Theodore.", between=("ZEKE",))
    assert [name(cast, code) for code in ("MRSA", "MARA", "THEO")] == ["Marisa", "Mara", "Theodore"]
    assert cast.members({"Marisa"}) == (CastMember(name="Marisa", aliases=("MRSA",)),)


def test_the_cast_file_renames_and_its_names_gather_their_slips():
    listed = [CastMember(name="Dr Roe", aliases=("Margot", "Boss", "Unused"), actor="Jo", ids={"id": "07"})]
    cast = cast_of(["Margot"] * 20 + ["Boss", "Magrot"], listed=listed, between=())
    assert name(cast, "Boss") == "Dr Roe"
    cast = cast_of(["Margot"] * 20 + ["Magrot"], listed=listed)
    assert cast.members({"Zed", "Dr Roe"}) == (
        CastMember(name="Dr Roe", aliases=("Magrot", "Margot"), actor="Jo", ids={"id": "07"}, listed=True),
        CastMember(name="Zed"),
    )
    assert cast.mentioned_in("Enter MARGOT.") == {"Dr Roe"}


def test_the_cast_file_keeps_apart_what_would_be_merged():
    assert (
        name(cast_of(["Margot"] * 20 + ["Magrot"], listed=[CastMember(name="Magrot")]), "Magrot") == "Magrot"
    )


def test_the_cast_file_makes_one_person_of_what_reads_as_two():
    cast = cast_of(["LEE, ANN"], listed=[CastMember(name="Ann Lee", aliases=("Lee, Ann",))])
    assert name(cast, "LEE, ANN") == "Ann Lee"


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("Ann, Bo and Cy", ("Ann", "Bo", "Cy")),
        ("ANN/BO", ("ANN", "BO")),
        ("Ann und Bo", ("Ann", "Bo")),
        ("Ann and Bo at the same time", ("Ann", "Bo")),
        ("Ann and the others", ("Ann",)),
        ("Mr. and Mrs. Lee", ("Mr. Lee", "Mrs. Lee")),
        ("Bo Lee, Jr.", ("Bo Lee, Jr.",)),
        ("Ann, smiling", ("Ann",)),
        ("Ann on phone", ("Ann",)),
        ("Ann (into the phone)", ("Ann",)),
        ("Both", ()),
        ("All three", ()),
        ("Everyone but Ann and Bo", ()),
    ],
)
def test_a_label_names_each_of_its_speakers(label, names):
    assert read_label(label) == Label(names)


@pytest.mark.parametrize(
    "label",
    [
        "Ann (V/O)",
        "Ann V.O. CONT'D",
        "Ann [OOV]",
        "Ann's voice",
        "Voice of Ann",
        "Ann over the phone",
        "Ann (on answering machine)",
        "Ann (yelling from another room)",
        "Ann (2030)",
        "Ann from 2030",
        "Ann (future)",
        "Ann (narrating)",
        "Ann, narrating",
        "Ann (narrator)",
        "Ann (voice-over)",
    ],
)
def test_an_unseen_speaker_is_marked(label):
    assert read_label(label) == Label(("Ann",), off_screen=True)


@pytest.mark.parametrize("seed", range(20))
def test_merging_never_joins_two_who_answer_each_other_nor_loses_a_label(seed):
    chance = random.Random(seed)
    pool = ["Margot", "Magrot", "MRGT", "Margot Lee", "Lee", "Dr. Lee", "Bo", "The Cook", "Cook"]
    labels = chance.choices(pool, [30, 1, 1, 1, 1, 1, 60, 1, 1], k=120)
    cast = cast_of(labels, "We see Margot, who is Dr. Margot Lee.", between=())
    names = [name(cast, label) for label in labels]
    assert all((names[at] == names[at - 1]) == (labels[at] == labels[at - 1]) for at in range(1, 120))
    known = [label.lower() for member in cast.members(names) for label in (member.name, *member.aliases)]
    assert sorted(known) == sorted({label.lower() for label in labels})
