from dataclasses import replace

import pytest
from pydantic import ValidationError

from castlist.episodes.log import newest_run
from castlist.namer.answers import Answer
from castlist_core.errors import Conflict, RefusedInput
from castlist_core.keys import EpisodeKeys
from castlist_core.records.text import CastMember
from tests.admitting import retry
from tests.namer.library import Library, names

AT_FIRST = ["Ann", "Bo"] * 4 + [None] * 4


@pytest.fixture(params=["Harbour", None])
def library(store, request):
    """Its episode `1` has Ann and Bo four times each, then one stranger three times and another once."""
    library = Library(store, request.param)
    library.scripted = library.episode(Ann="ann", Bo="bo")
    for person in ("cy", "cy", "cy", "di"):
        library.scripted.shot(person)
    assert names(library.add("1", library.scripted)) == AT_FIRST
    return library


def tracks(*numbers):
    return [f"0000-{number:03}" for number in numbers]


def test_a_name_spreads_to_the_tracks_that_match_and_is_published(library):
    result = library.correct("1", "name", id="x", tracks=tracks(8), name="  Cy  Young ")

    assert names(result)[8:] == ["Cy Young"] * 3 + [None]
    assert [(t.evidence.correction, t.evidence.spread) for t in result.tracks[8:10]] == [
        ("x", False),
        ("x", True),
    ]
    faces = [event for event in library.published if event.revision == 2 and event.type == "face.named"]
    assert [event.name for event in faces] == names(result)


def test_putting_one_track_right_does_not_rename_a_lead(store):
    library = Library(store)
    episode = library.episode(Ann="ann", Bo="bo")
    for _ in range(20):
        episode.shot("ann", line="Ann")
    before = names(library.add("1", episode))

    assert names(library.correct("1", "name", tracks=tracks(0), name="bo")) == ["Bo", *before[1:]]


def test_two_faces_of_one_frame_never_come_to_share_a_name(library):
    library.scripted.shot("ann", "twin")
    library.add("1", library.scripted, video="longer")

    assert names(library.correct("1", "name", tracks=tracks(13), name="Ann"))[12:] == [None, "Ann"]


def test_not_this_person_takes_the_name_from_the_tracks_that_match(library):
    result = library.correct("1", "not-this-person", tracks=tracks(1))

    assert names(result) == ["Ann", None] * 4 + [None] * 4
    assert len({track.unknown for track in result.tracks[1:8:2]}) == 1


def test_what_is_not_a_face_is_withdrawn_and_comes_back_on_undo(library):
    assert names(library.correct("1", "not-a-face", id="x", tracks=tracks(11))) == AT_FIRST[:11]
    assert [event.key[-8:] for event in library.published if event.type == "tombstone"] == tracks(11)

    undone = library.correct("1", "undo", correction="x")

    assert (names(undone), undone.corrections, undone.revision) == (AT_FIRST, (), 3)


def test_split_parts_tracks_from_their_person_and_merge_joins_unknown_people(library):
    split = library.correct("1", "split", tracks=tracks(0, 2))
    assert names(split)[:6] == [None, "Bo", None, "Bo", "Ann", "Bo"]
    assert split.tracks[0].unknown == split.tracks[2].unknown != split.tracks[8].unknown

    merged = library.correct("1", "merge", groups=[split.tracks[8].unknown, split.tracks[11].unknown])
    assert len({track.unknown for track in merged.tracks[8:]}) == 1


@pytest.mark.parametrize("name", ["<script>", "=1+1", "../x"])
def test_a_renamed_character_keeps_its_id_and_its_lines(library, name):
    ids = library.result("1").character_ids

    result = library.correct("1", "rename", character=ids["Ann"], name=name)

    assert result.character_ids == {name: ids["Ann"], "Bo": ids["Bo"]}
    assert (result.turns[0].speakers, result.tracks[0].name) == ((name,), name)
    assert not [key for key in library.store.keys("") if name in key]


@pytest.mark.parametrize("fields", [{"action": "merge", "into": "bo"}, {"action": "rename", "name": "BO"}])
def test_merged_characters_have_one_id_and_all_the_lines(library, fields):
    ids = library.result("1").character_ids

    result = library.correct("1", character="Ann", **fields)

    assert (result.character_ids, result.characters[0].aliases) == ({"Bo": ids["Bo"]}, ("Ann",))
    assert {turn.speakers for turn in result.turns} == {("Bo",)}


def test_a_new_character_can_be_renamed_in_turn(library):
    named = library.correct("1", "name", tracks=tracks(8), name="Cy")
    library.correct("1", "rename", character="Cy", name="Cyrus")

    result = library.correct("1", "name", tracks=tracks(11), name="Cyrus")

    assert names(result)[8:] == ["Cyrus"] * 4
    assert result.character_ids["Cyrus"] == named.character_ids["Cy"]


@pytest.mark.parametrize("fields", [{"action": "rename", "name": "Di"}, {"action": "merge", "into": "Bo"}])
def test_a_name_that_a_character_has_given_up_is_free_for_another(library, fields):
    library.correct("1", character="Ann", **fields)
    library.correct("1", "name", tracks=tracks(8), name="Ann")

    result = library.correct("1", "name", tracks=tracks(11), name="Ann")

    assert names(result) == [fields.get("name", "Bo"), "Bo"] * 4 + ["Ann"] * 4


def test_a_name_spreads_to_the_tracks_that_lost_a_wrong_one(library):
    library.correct("1", "not-this-person", tracks=tracks(1, 3))

    result = library.correct("1", "name", tracks=tracks(5), name="Di")

    assert names(result)[1:8:2] == [None, None, "Di", "Di"]


def test_a_face_that_two_labels_contested_is_named_once_they_are_merged(store):
    library = Library(store)
    assert names(library.add("1", library.episode(Ann="ann", Annie="ann"))) == [None] * 8

    result = library.correct("1", "merge", character="Annie", into="Ann")

    assert {(track.name, track.runners_up) for track in result.tracks} == {("Ann", ())}


def test_merged_names_pool_their_chances_and_other_names_stay():
    answer = Answer(
        "a", 0.5, (("silent", 0.1875), ("c", 0.125), ("d", 0.125), ("b", 0.0625)), 0, exemplar="silent"
    )

    merged = answer.renamed({"a": "a", "b": "a", "c": "d", "d": "d"})

    assert merged == Answer("a", 0.5625, (("d", 0.25), ("silent", 0.1875)), 0, exemplar="silent")


def test_corrections_follow_a_character_to_whom_a_cast_file_gives_another_label(library):
    library.correct("1", "name", tracks=tracks(11), name="Ann")
    library.correct("1", "rename", character="Ann", name="Dr. Lee")
    episode = library.scripted
    episode.turns[::2] = [turn.model_copy(update={"speakers": ("Ann Lee",)}) for turn in episode.turns[::2]]

    result = library.add("1", episode, cast=[CastMember(name="Ann Lee", aliases=("Ann",), listed=True)])

    assert names(result) == ["Dr. Lee", "Bo"] * 4 + [None] * 3 + ["Dr. Lee"]


def test_the_alignments_aliases_lead_to_the_present_name(library):
    library.add("1", library.scripted, cast=[CastMember(name="Ann", aliases=("Annie",))])

    result = library.correct("1", "rename", character="Ann", name="Dr. Lee")

    assert result.alignment.aliases == {"Annie": "Dr. Lee"}


def test_a_correction_outlasts_reprocessing_that_finds_other_tracks(library):
    library.correct("1", "name", tracks=tracks(11), name="Di")
    episode = library.scripted
    episode.sightings = [
        replace(s, boxes=s.boxes + 0.02, times=s.times + 0.03) for s in episode.sightings[1:]
    ]

    result = library.add("1", episode, video="new models")

    assert (result.tracks[-1].id, result.tracks[-1].name) == ("0000-010", "Di")


def test_a_correction_is_not_applied_to_another_cut_and_the_result_says_so(library):
    library.correct("1", "name", tracks=tracks(11), name="Di")
    library.scripted.shot("ann")

    result = library.add("1", library.scripted, video="recut")

    assert (result.tracks[11].name, "another length" in result.notes[0]) == (None, True)


def test_two_editors_keep_both_corrections_unless_they_are_of_one_thing(library):
    library.correct("1", "name", revision=1, tracks=tracks(8), name="Cy")
    library.correct("1", "rename", revision=1, character="Ann", name="Anna")
    assert names(library.correct("1", "name", revision=1, tracks=tracks(11), name="Di"))[6:] == (
        ["Anna", "Bo", "Cy", "Cy", "Cy", "Di"]
    )
    with pytest.raises(Conflict, match="face in revision 2"):
        library.correct("1", "not-a-face", revision=1, tracks=tracks(8))
    with pytest.raises(Conflict, match="character in revision 3"):
        library.correct("1", "rename", revision=1, character="Ann", name="Annie")


def test_a_repeated_request_adds_nothing(library):
    for request in "aba":
        result = library.correct(
            "1", "name", revision=1, id=request, tracks=tracks(8 if request == "a" else 11), name=request
        )
    assert (result.revision, len(result.corrections)) == (3, 2)


def test_an_episode_that_is_being_analysed_takes_no_correction(library):
    library.stored("1", library.scripted)
    with pytest.raises(Conflict, match="revision 2 is being analysed"):
        library.correct("1", "not-a-face", tracks=tracks(0))


def test_trying_a_run_again_keeps_the_corrections_made_since(library):
    first = newest_run(library.store, EpisodeKeys.of(library.result("1")))
    library.correct("1", "not-a-face", tracks=tracks(0))

    again = retry(first, library.store)

    assert (again.revision, again.base, bool(again.corrections)) == (3, None, True)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"action": "name", "tracks": ["9"], "name": "X"}, "no track '9'"),
        ({"action": "name", "groups": ["unknown-9"], "name": "X"}, "no group"),
        ({"action": "name", "tracks": tracks(0), "name": " "}, "not blank"),
        ({"action": "name", "name": "X"}, "takes tracks or groups and name"),
        ({"action": "not-this-person", "tracks": tracks(0, 1)}, "one name"),
        ({"action": "rename", "character": "Zed", "name": "X"}, "no character 'Zed'"),
        ({"action": "merge", "character": "Ann", "into": "Ann"}, "itself"),
        ({"action": "undo", "correction": "x"}, "no correction"),
        ({"action": "split", "tracks": tracks(0), "revision": 7}, "no result 7"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(library, fields, cause):
    with pytest.raises((RefusedInput, ValidationError), match=cause):
        library.correct("1", **fields)
    assert library.result("1").revision == 1
