from concurrent.futures import ThreadPoolExecutor

import pytest

from castlist.episodes.memory import Shares
from castlist.episodes.renaming import Renaming, rename
from castlist_core.errors import RefusedInput
from castlist_core.events import VideoScanned
from castlist_core.records.text import CastMember
from tests.namer.library import Library, names


@pytest.fixture
def library(store):
    return Library(store)


def silent(library, *people):
    episode = library.episode()
    for person in people:
        episode.shot(person)
    return episode


def remembered(library, episode):
    return {
        role.name for role in Shares.read(library.store, library.series).standing[episode].roles if role.face
    }


def renamed(library):
    report = rename(Renaming(series=library.series), library.store, library.handle)
    return {
        own.episode: f"revision {own.revision}" if own.state == "revised" else own.state
        for own in report.episodes
    }


def test_an_episode_with_no_text_is_named_from_memory_and_teaches_it_nothing(library):
    first = library.add("1", library.episode(Ann="ann", Bo="bo"))

    second = library.add("2", silent(library, "ann", "extra", "ann", "extra", "bo", "bo"))

    assert names(second) == ["Ann", None, "Ann", None, "Bo", "Bo"]
    assert second.character_ids == first.character_ids
    assert (second.tracks[0].evidence.remembered, second.notes, second.memory) == (True, (), 1)
    assert remembered(library, "2") == set()


def test_a_regular_who_never_speaks_is_named(library):
    library.add("1", library.episode(Ann="ann", Bo="bo"))
    episode = library.episode(Ann="ann")
    episode.shot("ann", "bo", line="Ann")
    episode.shot("bo")

    assert names(library.add("2", episode))[-3:] == ["Ann", "Bo", "Bo"]
    assert remembered(library, "2") == {"Ann"}


def test_one_lookalike_track_brings_no_name_in(library):
    library.add("1", library.episode(Ann="ann"))
    assert names(library.add("2", silent(library, "ann", "extra"))) == [None, None]


def test_another_series_knows_nobody(library):
    library.add("1", library.episode(Ann="ann"))
    library.series = "Other"
    assert names(library.add("2", silent(library, "ann", "ann"))) == [None, None]


def test_labels_join_where_the_faces_agree_and_nowhere_else(library):
    first = library.add("1", library.episode(**{"Nurse": "a", "Dr. Green": "green"})).character_ids
    second = library.add("2", library.episode(**{"Nurse": "b", "Mr. Greene": "green"})).character_ids

    assert first["Dr. Green"] == second["Mr. Greene"]
    assert first["Nurse"] != second["Nurse"]
    assert set(names(library.add("3", silent(library, "a", "b", "a", "b")))) == {"Nurse", "Nurse (2)"}


def test_the_cast_file_joins_a_recast_part_and_both_faces_are_known(library):
    first = library.add("1", library.episode(Ann="old"), cast=[CastMember(name="Ann", listed=True)])
    second = library.add("2", library.episode(Ann="new"))

    assert first.character_ids == second.character_ids
    for face in ("old", "new"):
        assert names(library.add(face, silent(library, face, face))) == ["Ann", "Ann"]


def test_reprocessing_replaces_an_episodes_share_and_keeps_its_ids(library):
    library.add("0", library.episode(Ann="another"))
    episode = library.episode(Ann="ann", Bo="bo")
    before = library.add("1", episode)
    episode.turns = [turn for turn in episode.turns if turn.speakers == ("Ann",)]

    after = library.add("1", episode)

    assert after.character_ids == {"Ann": before.character_ids["Ann"]}
    assert remembered(library, "1") == {"Ann"}
    assert len(Shares.read(library.store, library.series).entries) == 2


def test_episodes_that_finish_at_once_lose_nothing_and_mix_nobody_up(library):
    runs = [library.stored(str(n), library.episode(Ann="ann", Nurse=f"nurse {n}")) for n in range(6)]

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda run: library.handle(VideoScanned(run=run, segments=1)), runs))

    ids = [library.result(run.episode).character_ids for run in runs]
    assert (len({own["Ann"] for own in ids}), len({own["Nurse"] for own in ids})) == (1, 6)
    assert [remembered(library, run.episode) for run in runs] == [{"Ann", "Nurse"}] * 6


def test_a_stale_namer_cannot_replace_a_newer_share(library):
    library.add("1", library.episode(Ann="ann"))
    old = Shares.read(library.store, library.series).standing["1"]
    library.add("1", library.episode(Bo="ann"))

    assert Shares.read(library.store, library.series).put(library.store, old)
    assert remembered(library, "1") == {"Bo"}


def test_renaming_the_series_publishes_only_the_episodes_that_change(library):
    library.add("early", silent(library, "ann", "ann"))
    library.add("other", library.episode(Bo="bo"))
    library.add("late", library.episode(Ann="ann"))
    library.published.clear()

    assert renamed(library) == {"early": "revision 2", "late": "unchanged", "other": "unchanged"}
    assert {event.episode for event in library.published} == {"early"}
    assert names(library.result("early")) == ["Ann", "Ann"]
    assert set(renamed(library).values()) == {"unchanged"}


def test_episodes_named_before_there_was_a_memory_are_learned_by_renaming(library):
    library.add("a", silent(library, "ann", "ann"))
    library.add("b", library.episode(Ann="ann"))
    library.store.delete(library.store.keys("series/"))

    assert renamed(library) == {"a": "revision 2", "b": "unchanged"}


def test_a_characters_new_name_holds_through_the_series_until_it_is_undone(library):
    ids = library.add("1", library.episode(Ann="ann")).character_ids
    library.add("2", library.episode(Ann="ann"))

    library.correct("1", "rename", id="x", character="Ann", name="Dr. Ann Lee")
    renamed(library)
    assert library.result("2").character_ids == {"Dr. Ann Lee": ids["Ann"]}
    assert set(names(library.add("3", silent(library, "ann", "ann")))) == {"Dr. Ann Lee"}

    library.correct("1", "undo", correction="x")
    renamed(library)
    assert [library.result(name).character_ids for name in "123"] == [ids] * 3


def test_what_an_editor_names_is_learned(library):
    library.add("1", silent(library, "ann", "ann", "ann"))
    first = library.correct("1", "name", groups=["unknown-1"], name="Ann")

    assert library.add("2", silent(library, "ann", "ann")).character_ids == first.character_ids


def test_an_editor_who_types_a_remembered_name_means_that_character(library):
    first = library.add("1", library.episode(Ann="ann"))
    library.add("2", silent(library, "ann"))

    assert library.correct("2", "name", tracks=["0000-000"], name="Ann").character_ids == first.character_ids


def test_an_editor_who_overrules_memory_makes_a_new_character(library):
    first = library.add("1", library.episode(Ann="ann"))
    library.correct("1", "rename", character="Ann", name="Dr. Lee")
    library.add("2", silent(library, "ann", "ann"))

    result = library.correct("2", "name", tracks=["0000-000", "0000-001"], name="Her twin")

    assert names(result) == ["Her twin"] * 2
    assert result.character_ids["Her twin"] != first.character_ids["Ann"]


def test_a_new_name_stays_with_a_voice_that_turns_out_to_be_a_remembered_character(library):
    first = library.add("1", library.episode(Ann="ann"))
    episode = silent(library, "ann")
    episode.shot(line="Ann", off_screen=True)
    library.add("2", episode)
    library.correct("2", "rename", character="Ann", name="Dr. Lee")

    result = library.add("2", episode, cast=[CastMember(name="Ann", listed=True)])

    assert result.character_ids == {"Dr. Lee": first.character_ids["Ann"]}


def test_a_character_can_be_merged_into_one_of_another_episode(library):
    first = library.add("1", library.episode(Ann="old"))
    library.add("2", library.episode(Annie="new"))

    assert library.correct("2", "merge", character="Annie", into="ann").character_ids == first.character_ids
    assert names(library.add("3", silent(library, "new", "new"))) == ["Ann", "Ann"]


def test_a_merge_into_one_of_several_namesakes_needs_the_id(library):
    first = library.add("1", library.episode(Nurse="a"))
    library.add("2", library.episode(Nurse="b"))
    library.add("3", library.episode(Sister="c"))

    with pytest.raises(RefusedInput, match=first.character_ids["Nurse"]):
        library.correct("3", "merge", character="Sister", into="Nurse")
    merged = library.correct("3", "merge", character="Sister", into=first.character_ids["Nurse"])
    assert merged.character_ids == first.character_ids


def test_a_slow_namer_cannot_take_a_number_that_a_replaced_share_has_freed(library):
    library.add("1", library.episode(Ann="ann"))
    seen = Shares.read(library.store, library.series)
    library.add("2", library.episode(Nurse="a"))
    library.correct("2", "rename", character="Nurse", name="Di")

    assert not seen.put(library.store, seen.standing["1"].model_copy(update={"episode": "slow"}))
    assert list(Shares.read(library.store, library.series).standing) == ["1", "2"]


def test_a_text_that_contradicts_the_memory_is_doubted_and_not_learned(library):
    first = library.add("1", library.episode(Mother="woman", Doctor="doctor"))

    second = library.add("2", library.episode(Father="woman", Mother="man", Doctor="doctor"))

    parents = [track for track in second.tracks if track.name in ("Father", "Mother")]
    assert parents and all(track.confidence < 0.8 for track in parents)
    assert second.character_ids["Father"] != first.character_ids["Mother"]
    assert remembered(library, "2") == {"Doctor"}
    assert "disagree about Father, Mother" in second.notes[-1]


def test_a_stranger_does_not_take_the_name_of_someone_whose_remembered_face_is_there(library):
    library.add("1", library.episode(Bob="Bob"))
    later = library.episode(Ann="Ann", Bob="Bob")
    for _ in range(4):
        later.shot("stranger", line="Ann")

    assert names(library.add("2", later))[8:] == [None] * 4
