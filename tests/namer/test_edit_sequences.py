"""Random sequences of edits, and what must hold after each."""

import random

import pytest

from castlist_core.results.names import EpisodeNamed, Tombstone, appearances
from tests.namer.library import Library

EDITS = 10
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
SETTINGS = [
    (None, {}),
    ("Harbour", {}),
    ("Harbour", {"min_confidence": 0.95}),
    ("Harbour", {"method": "prior"}),
    (None, {"method": "subtitles-only"}),
]


class Editor:
    """Edits at random, and keeps its own account of what it has said."""

    def __init__(self, library, seed):
        self.library, self.random = library, random.Random(seed)
        self.said = {}
        """The edits that stand, by id and oldest first."""

    def edit(self, number):
        edit = self.random.choice(self._possible(self.library.result("1")))
        result = self.library.correct("1", id=str(number), **edit)
        if edit["action"] == "undo":
            del self.said[edit["correction"]]
        else:
            self.said[str(number)] = edit
        return edit, result

    def _possible(self, seen):
        choose, cast = self.random.choice, list(seen.character_ids)
        faces = self.random.sample(seen.tracks, min(choose([1, 1, 2, 4]), len(seen.tracks)))
        edits = [{"action": "undo", "correction": choose(list(self.said))}] if self.said else []
        if faces:
            tracks = [face.id for face in faces]
            edits += [{"action": "name", "tracks": tracks, "name": choose(NAMES)}] * 3
            edits.append({"action": choose(["split", "not-a-face"]), "tracks": tracks})
            edits += [{"action": "not-this-person", "tracks": tracks[:1]}] * bool(faces[0].name)
        edits += [{"action": "rename", "character": choose(cast), "name": choose(NAMES)}] * 2
        if len(cast) > 1:
            character, into = self.random.sample(cast, 2)
            edits.append({"action": "merge", "character": character, "into": into})
        return edits


def check_the_cast_is_whole(result):
    ids = result.character_ids
    assert len({name.casefold() for name in ids}) == len(set(ids.values())) == len(result.characters)
    assert {track.name for track in result.tracks} <= {None, *ids}
    for track in result.tracks:
        candidates = [track.name, *(other.name for other in track.runners_up)]
        assert len(set(candidates)) == len(candidates)


def check_the_last_word_holds(said, result):
    last = {track: (own, edit["action"]) for own, edit in said.items() for track in edit.get("tracks", ())}
    tracks = {track.id: track for track in result.tracks}
    for track, (correction, action) in last.items():
        assert (track in tracks) == (action != "not-a-face")
        if track in tracks:
            assert (tracks[track].evidence.correction, tracks[track].evidence.spread) == (correction, False)
            assert (tracks[track].name is not None) == (action == "name")


def check_the_edit_shows(edit, before, after):
    names = {track.id: track.name for track in after.tracks}
    if edit["action"] == "name":
        assert {names[track] for track in edit["tracks"]} == {edit["name"]}
    if edit["action"] in ("rename", "merge"):
        name = edit.get("name") or edit["into"]
        assert {names[track.id] for track in before.tracks if track.name == edit["character"]} <= {name}


def folded(events):
    rows = {event.key: event for event in events}
    return {key: event for key, event in rows.items() if not isinstance(event, Tombstone | EpisodeNamed)}


@pytest.mark.parametrize("seed", range(10))
def test_any_edits_hold_and_undoing_them_gives_the_first_result(store, seed):
    series, options = SETTINGS[seed % len(SETTINGS)]
    library = Library(store, series)
    library.add("0", library.episode(Ann="ann", Cy="cy"))
    episode = library.episode(Ann="ann", Bo="bo")
    for people in (["cy"], ["cy", "ann"], ["di"], ["di", "bo"], ["ed"]):
        episode.shot(*people)
    library.published.clear()
    first = before = library.add("1", episode, **options)
    editor = Editor(library, seed)

    for number in range(EDITS):
        edit, result = editor.edit(number)
        check_the_cast_is_whole(result)
        check_the_last_word_holds(editor.said, result)
        check_the_edit_shows(edit, before, result)
        assert folded(library.published) == folded(appearances(result))
        before = result

    reprocessed = library.add("1", episode, video="new models", **options)
    assert reprocessed.characters == result.characters
    for correction in editor.random.sample(list(editor.said), len(editor.said)):
        result = library.correct("1", "undo", correction=correction)
        check_the_cast_is_whole(result)
    assert essence(result) == essence(first)


def essence(result):
    tracks = [track.model_dump(exclude={"thumbnail"}) for track in result.tracks]
    return result.characters, result.turns, result.corrections, tracks
