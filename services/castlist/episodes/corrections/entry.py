"""From an editor's request, in terms of the result on their screen, to a correction that outlasts it."""

import time
from collections.abc import Sequence

import numpy as np

from castlist.episodes.corrections.request import Edit
from castlist.episodes.erasure.markers import erased_characters
from castlist.episodes.erasure.redaction import Redaction
from castlist.episodes.memory import Shares
from castlist.episodes.revisions import revise
from castlist_core.errors import Conflict, MissingObject, RefusedInput
from castlist_core.keys import EpisodeKeys, slug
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
        correction = _correction(edit, seen, before, revision, store)
        _check_not_erased(correction, seen, store)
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


def _correction(
    edit: Edit, seen: Result, before: Corrections, revision: int, store: Store
) -> AnchoredCorrection:
    tracks = _tracks(edit, seen)
    action, character, name, into = edit.action, None, edit.name, None
    namesake = _id_of(edit.name, seen)
    called = {own: name for name, own in seen.character_ids.items()}
    match action:
        case Action.NAME if name and not namesake and name.casefold() in _given_up(seen, before):
            character = slug(name, f"{seen.path}/revision/{seen.revision}")
            called[character] = ""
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
            if not (character := _id_of(edit.character, seen)):
                raise RefusedInput(
                    "character", f"revision {seen.revision} has no character {edit.character!r}"
                )
            into = _id_of(edit.into, seen) or namesake
            if edit.into and not into:
                into, called[into] = _remembered(edit.into, seen, store)
            if into == character and action is Action.MERGE:
                raise RefusedInput("into", "a character cannot be merged into itself")
            action, into = (Action.RENAME, None) if into in (None, character) else (Action.MERGE, into)
            name = name or called[into or character]
    for earlier in before.corrections:
        called |= earlier.labels
    return AnchoredCorrection(
        id=edit.id,
        action=action,
        revision=revision,
        made_at=time.time(),
        character=character,
        name=name,
        into=into,
        labels={own: called[own] for own in (character, into) if own},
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


def _given_up(seen: Result, before: Corrections) -> set[str]:
    """Names by which the namer would find a character who is now called something else."""
    renamed = (c.label for c in before.standing if c.action in (Action.RENAME, Action.MERGE))
    aliases = (alias for character in seen.characters for alias in character.aliases)
    return {name.casefold() for name in (*renamed, *aliases) if name}


def _remembered(character: str, seen: Result, store: Store) -> tuple[str, str]:
    """The id and name of a character of the series' other episodes, by its id or any name that it has had."""
    shares = Shares.read(store, seen.series).standing.values() if seen.series else ()
    found = {
        own: name
        for share in shares
        if share.episode != seen.episode
        for own, name in share.names
        if character.casefold() in (name.casefold(), own)
    }
    if not found:
        raise RefusedInput("into", f"revision {seen.revision} and its series have no character {character!r}")
    if len(found) > 1:
        raise RefusedInput(
            "into", f"several are called {character!r}: give one of {', '.join(sorted(found))}"
        )
    return found.popitem()


def _check_not_erased(correction: AnchoredCorrection, seen: Result, store: Store) -> None:
    erased = erased_characters(store, seen.series, EpisodeKeys.of(seen))
    if Redaction(tuple(erased.values())).speaks_of(correction):
        raise RefusedInput(
            "name", f"a character called {correction.name!r} was erased: give anyone else another name"
        )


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
