"""From an editor's request, in terms of the result on their screen, to a correction that outlasts it."""

import time
from collections.abc import Sequence

import numpy as np

from castlist.gateway.edits import Edit
from castlist.gateway.revising import revise
from castlist_core.errors import Conflict, MissingObject, RefusedInput
from castlist_core.keys import EpisodeKeys
from castlist_core.media.anchors import Locator, anchors_for
from castlist_core.records.corrections import Action, AnchoredCorrection, Corrections
from castlist_core.records.runs import Run
from castlist_core.results.result import NamedTrack, Result, result_of
from castlist_core.store import Store

MAX_CORRECTIONS = 10_000
"""For one episode: several for each track of a long film."""


def correct(edit: Edit, store: Store) -> Run:
    """The revision that holds the edit. Raises RefusedInput, or Conflict if another editor came first."""
    try:
        seen = result_of(store, store.read(EpisodeKeys.of(edit).entry(edit.revision), Run))
    except MissingObject:
        raise RefusedInput("revision", f"episode {edit.episode!r} has no result {edit.revision}") from None

    def amend(before: Corrections, revision: int) -> Corrections | None:
        if edit.action is Action.UNDO:
            return _undoing(edit, before, revision)
        if any(correction.id == edit.id for correction in before.corrections):
            return None
        if len(before.corrections) >= MAX_CORRECTIONS:
            raise RefusedInput(edit.episode, f"it has the most corrections allowed, {MAX_CORRECTIONS:,}")
        correction = _correction(edit, seen, revision)
        unseen = [c for c in before.corrections if (c.undone_in or c.revision) > edit.revision]
        _check_unrivalled(correction, _tracks(edit, seen), unseen)
        return Corrections(corrections=(*before.corrections, correction))

    return revise(store, edit, edit.id, amend)


def _undoing(edit: Edit, before: Corrections, revision: int) -> Corrections | None:
    undone = next((correction for correction in before.corrections if correction.id == edit.correction), None)
    if not undone:
        raise RefusedInput("correction", f"there is no correction {edit.correction!r}")
    if undone.undone_in:
        return None
    marked = undone.model_copy(update={"undone_in": revision})
    return Corrections(corrections=tuple(marked if c is undone else c for c in before.corrections))


def _correction(edit: Edit, seen: Result, revision: int) -> AnchoredCorrection:
    tracks = _tracks(edit, seen)
    action, character, name, into = edit.action, None, edit.name, None
    namesake = _id_of(edit.name, seen)
    match action:
        case Action.NAME:
            character = namesake
        case Action.NOT_THIS_PERSON:
            name, *others = {track.name for track in tracks}
            if name is None or others:
                raise RefusedInput("tracks", "they must all have one name, which is the one that is wrong")
            character = seen.character_ids[name]
        case Action.MERGE if tracks:  # unknown people who are one
            action = Action.SPLIT
        case Action.RENAME | Action.MERGE:
            character = _known_id("character", edit.character, seen)
            into = _known_id("into", edit.into, seen) if edit.into else namesake
            if into == character and action is Action.MERGE:
                raise RefusedInput("into", "a character cannot be merged into itself")
            action, into = (Action.RENAME, None) if into in (None, character) else (Action.MERGE, into)
            name = name or next(own for own, known in seen.character_ids.items() if known == into)
    return AnchoredCorrection(
        id=edit.id,
        action=action,
        revision=revision,
        made_at=time.time(),
        character=character,
        name=name,
        into=into,
        **dict(anchors_for((track.boxes for track in tracks), seen.video.seconds)),
    )


def _tracks(edit: Edit, seen: Result) -> list[NamedTrack]:
    ids = set(edit.tracks)
    if absent := ids - {track.id for track in seen.tracks}:
        raise RefusedInput("tracks", f"revision {seen.revision} has no track {min(absent)!r}")
    if absent := set(edit.groups) - {track.unknown for track in seen.tracks}:
        raise RefusedInput("groups", f"revision {seen.revision} has no group {min(absent)!r}")
    return [track for track in seen.tracks if track.id in ids or track.unknown in edit.groups]


def _id_of(character: str | None, seen: Result) -> str | None:
    """By a name in any case, or by the id itself."""
    wanted = (character or "").casefold()
    return next((own for name, own in seen.character_ids.items() if wanted in (name.casefold(), own)), None)


def _known_id(field: str, character: str | None, seen: Result) -> str:
    if not (found := _id_of(character, seen)):
        raise RefusedInput(field, f"revision {seen.revision} has no character {character!r}")
    return found


def _check_unrivalled(
    correction: AnchoredCorrection, tracks: Sequence[NamedTrack], unseen: Sequence[AnchoredCorrection]
) -> None:
    """Two editors may work at once, but not on the same face or the same character's name."""
    boxes = [np.array(track.boxes) for track in tracks]
    locator = Locator([(own[:, 0], own[:, 1:]) for own in boxes], correction.video_seconds)
    for other in unseen:
        renamed = other.action in (Action.RENAME, Action.MERGE) and not correction.places
        if locator.tracks_at(other) or (
            renamed and other.character in (correction.character, correction.into)
        ):
            what = "character" if renamed else "face"
            raise Conflict(
                f"another editor corrected this {what} in revision {other.undone_in or other.revision}"
            )
