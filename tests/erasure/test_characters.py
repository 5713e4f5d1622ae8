import numpy as np
import pytest

from castlist.episodes.erasure.matching import sure_matches
from castlist.episodes.memory import Shares
from castlist_core.errors import RefusedInput
from castlist_core.events import EpisodeSubmitted, SpeechDetected, StageFailed, Upload, VideoScanned
from castlist_core.keys import EpisodeKeys, PictureKeys
from castlist_core.records.faces import Tracks
from castlist_core.records.runs import Failure, Segment
from castlist_core.settings import Pack
from tests.admitting import admit, under
from tests.erasure.remains import held
from tests.namer.library import names


def is_on_topic(library, name):
    return any(name.lower().encode() in event.packed().lower() for event in library.topic.values())


def test_a_character_goes_from_every_episode_and_the_others_stay(library, store):
    ann = library.likeness("1", "Ann") + library.likeness("2", "Ann")
    bob = library.likeness("1", "Bob")[:-1]  # the memory of him is worked out anew

    report = library.erase("character", character="ann")

    assert (held(store, ann), held(store, bob)) == (0, len(bob))
    assert (sorted(report.episodes), report.pending) == (["1", "2"], [])
    assert names(library.result("1")) == names(library.result("2")) == ["Bob"] * 4
    assert len(library.topic) == 10 and not is_on_topic(library, "Ann")
    assert not store.has(EpisodeKeys.of(library.run("1")).run(1).result)
    assert library.erase("character", character="Ann") == report and library.result("1").revision == 2


def test_a_shot_that_she_shares_loses_its_still_and_her_part_of_the_others_backdrop(library, store):
    episode = library.episode(Ann="Ann", Bob="Bob")
    episode.shot("Ann", "Bob")
    library.add("3", episode)
    ann, picture = library.likeness("3", "Ann"), PictureKeys(library.run("3"))

    library.erase("character", character="Ann")

    assert held(store, ann) == 0 and names(library.result("3")) == ["Bob"] * 5
    backdrops = store.read(picture.tracks[0], Tracks).tracks[-1].backdrops
    assert not backdrops[:, 1:5, :3].any()
    assert (backdrops[:, :, 3:] == episode.sightings[-1].backdrops[:, :, 3:]).all()


def test_a_face_that_only_the_memory_named_goes_too(library, store):
    silent = library.episode()
    for person in ("Ann", "Bob") * 4:
        silent.shot(person)
    assert names(library.add("3", silent)) == ["Ann", "Bob"] * 4
    ann = library.likeness("3", "Ann")

    library.erase("character", character="Ann")

    assert held(store, ann) == 0 and names(library.result("3")) == ["Bob"] * 4


def test_an_unnamed_track_with_her_face_is_previewed_and_goes_and_a_strangers_stays(library, store):
    glimpse = library.episode()
    for person in ("Ann", "Cy"):
        glimpse.shot(person)
    assert names(library.add("3", glimpse)) == [None, None]

    preview = library.erase("character", character="Ann", dry_run=True)
    report = library.erase("character", character="Ann")

    assert [(r.episode, r.tracks, r.unnamed) for r in preview.removed] == [
        ("1", 4, 0),
        ("2", 4, 0),
        ("3", 1, 1),
    ]
    assert (report.removed, report.pending) == (preview.removed, [])
    assert [track.id for track in library.result("3").tracks] == ["0000-001"]
    assert [held(store, [s.faces.tobytes()]) for s in glimpse.sightings] == [0, 1]


def test_no_unnamed_track_matches_where_the_others_look_as_much_like_her():
    her, lookalike, stranger = np.array([1.0, 0]), np.array([0.96, 0.28]), np.array([0, 1.0])

    assert sure_matches([her, her], [stranger], [stranger, her]) == [1]
    assert sure_matches([her, her], [lookalike], [her]) == sure_matches([her, her], [], [her]) == []


def test_late_work_and_reprocessing_are_scrubbed_again(library, store):
    run, ann = library.run("1"), library.likeness("1", "Ann")
    work = {key: store.get(key) for key in under(store, PictureKeys(run).folders)}
    library.erase("character", character="Ann")

    def bring_back(picture):
        for key, content in {**work, PictureKeys(run).crops[0]: ann[0]}.items():
            for old, new in zip(PictureKeys(run).folders, picture.folders, strict=True):
                key = key.replace(old, new)
            store.put(key, content)

    bring_back(PictureKeys(run))
    library.handle(SpeechDetected(run=run, segment=Segment(index=0, start=0, end=24)))
    assert held(store, ann) == 0

    untexted = library.episode(Ann="Ann", Bob="Bob")
    untexted.turns.clear()
    again = library.stored("1", untexted, video="another encoding")
    bring_back(PictureKeys(again))
    library.handle(VideoScanned(run=again, segments=1))
    assert held(store, ann) == 0 and names(library.result("1")) == ["Bob"] * 4
    assert under(store, PictureKeys(run).folders) == []


def test_a_later_episode_never_publishes_the_character_nor_gives_her_lines_to_a_listener(library, store):
    later = library.episode(ANN="ANN", Bob="Bob")
    for _ in range(4):
        later.shot("Cy", line="ANN")
    library.erase("character", character="Ann")
    library.published.clear()

    result = library.add("3", later)

    assert (result.revision, names(result)) == (1, ["Bob"] * 4 + [None] * 4)
    assert not any(b"ann" in event.packed().lower() for event in library.published)
    assert [role.name for role in Shares.read(store, "Harbour").standing["3"].roles] == ["Bob"]


def test_a_new_namesake_is_withheld_with_a_note_and_is_back_under_another_name(library):
    library.add("3", library.episode(Nurse="Cy", Bob="Bob"))
    library.erase("character", character="Nurse")
    later = library.episode(Nurse="Di", Ann="Ann", Bob="Bob")

    withheld = library.add("4", later)
    library.erase("character", character="Nurse")
    library.correct("4", "rename", character="Bob", name="Rob")
    later.turns = [
        turn.model_copy(update={"speakers": ("Medic",)}) if turn.speakers == ("Nurse",) else turn
        for turn in later.turns
    ]

    assert names(withheld) == ["Ann", "Bob"] * 4 and not is_on_topic(library, "Nurse")
    assert "erased: Nurse (4 of the tracks)" in withheld.notes[-1]
    assert names(back := library.add("4", later)) == ["Medic", "Ann", "Rob"] * 4 and not back.notes


def test_all_that_were_merged_and_renamed_go_with_the_corrections_that_name_them(library, store):
    library.add("3", library.episode(Nan="Nan", Ann="Ann", Bob="Bob"))
    faces = library.likeness("3", "Nan") + library.likeness("1", "Ann")
    library.correct("3", "merge", character="Nan", into="Ann")
    library.correct("3", "rename", character="Ann", name="Zelda")
    library.correct("3", "rename", character="Bob", name="Robert")

    assert len(library.erase("character", character="Zelda").characters) == 2

    assert held(store, faces) == 0 and names(library.result("3")) == ["Robert"] * 4
    assert [correction.name for correction in library.result("3").corrections] == ["Robert"]
    holding = [key for key in store.keys("episodes/") if b"Zelda" in store.get(key)]
    assert all("/traces/" in key for key in holding)


def test_of_two_namesakes_only_the_one_with_the_id_goes(library):
    first = library.add("3", library.episode(Nurse="Cy", Bob="Bob")).character_ids["Nurse"]
    second = library.add("4", library.episode(Nurse="Di", Bob="Bob")).character_ids["Nurse"]
    with pytest.raises(RefusedInput, match=f"2 are called 'Nurse'.*{second}"):
        library.erase("character", character="Nurse")

    library.erase("character", character=first)

    assert names(library.result("3")) == ["Bob"] * 4
    assert names(library.correct("4", "rename", character="Bob", name="Rob")) == ["Nurse", "Rob"] * 4
    with pytest.raises(RefusedInput, match=f"{first} .erased."):
        library.erase("character", character="Nurse")


@pytest.mark.parametrize(
    ("action", "fields"), [("name", {"tracks": ["0000-000"]}), ("rename", {"character": "Cy"})]
)
def test_giving_anyone_the_erased_name_is_refused_and_costs_no_face(library, store, action, fields):
    library.erase("character", character="Ann")
    before = library.add("3", library.episode(Cy="Cy", Bob="Bob"))
    faces = library.likeness("3")

    with pytest.raises(RefusedInput, match="'ANN' was erased"):
        library.correct("3", action, name="ANN", **fields)

    assert library.result("3") == before and held(store, faces) == len(faces)


def test_a_namesake_who_stayed_can_still_be_given_a_face(library):
    first = library.add("3", library.episode(Nurse="Cy", Bob="Bob")).character_ids["Nurse"]
    (episode := library.episode(Nurse="Di", Bob="Bob")).shot("Di in disguise")
    library.add("4", episode)
    library.erase("character", character=first)

    assert names(library.correct("4", "name", tracks=["0000-008"], name="Nurse"))[-1] == "Nurse"


def test_a_face_whose_name_was_withheld_goes_too(library, store):
    run = library.stored("3", episode := library.episode(Ann="Ann", Bob="Bob"))
    run = run.model_copy(update={"inputs": run.inputs.model_copy(update={"min_confidence": 1.0})})
    store.write(EpisodeKeys.of(run).entry(1), run)
    library.handle(VideoScanned(run=run, segments=1))
    assert names(library.result("3")) == [None] * 8

    library.erase("character", character="Ann")

    assert [held(store, [s.faces.tobytes()]) for s in episode.sightings] == [0, 1] * 4


def test_an_episode_that_is_being_analysed_is_cleared_when_its_run_ends_even_by_failing(library, store):
    ann = library.likeness("1", "Ann")
    submitted = EpisodeSubmitted(series="Harbour", episode="1", submission="a", video=Upload(key="inputs/2"))
    run = admit(submitted, store, Pack.STANDARD)
    store.put(PictureKeys(run).clips[0], b"a clip")

    assert library.erase("character", character="Ann").pending == ["1"]
    assert store.has(PictureKeys(run).clips[0])
    library.handle(StageFailed(run=run, failure=Failure(service="shot-detector", reason="broken")))

    assert held(store, [*ann, b"a clip"]) == 0 and not is_on_topic(library, "Ann")
    assert library.erase("character", character="Ann").pending == []


def test_an_episode_in_no_series_has_characters_of_its_own(library, store):
    library.series = None
    for name in ("a", "b"):
        library.add(name, library.episode(Ann="Ann", Bob="Bob"))
    ann = library.likeness("a", "Ann")

    library.erase("character", episode="a", character="Ann")

    assert held(store, ann) == 0
    assert (names(library.result("a")), names(library.result("b"))) == (["Bob"] * 4, ["Ann", "Bob"] * 4)


def test_a_reference_photograph_of_the_character_goes_whole(library, store):
    (portrait := library.episode()).shot("Ann")
    run = library.stored("photo", portrait)
    run = run.model_copy(update={"inputs": run.inputs.model_copy(update={"portrait_of": "Ann"})})
    store.write(EpisodeKeys.of(run).entry(1), run)
    library.handle(VideoScanned(run=run, segments=1))

    report = library.erase("character", character="Ann")

    assert report.pending == [] and "inputs/photo" in report.inputs
    assert store.keys(EpisodeKeys.of(run).prefix) == [EpisodeKeys.of(run).erased]
    assert not [event for event in library.published if event.episode == "photo"]
