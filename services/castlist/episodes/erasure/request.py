"""Erasing an episode, a series or a character. The namer does the part that concerns results."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Self

from pydantic import Field, model_validator

from castlist.episodes.corrections.request import Name
from castlist.episodes.erasure.characters import character_to_erase
from castlist.episodes.erasure.copies import delete_copies
from castlist.episodes.erasure.finding import FoundTracks, all_tracks, tracks_of
from castlist.episodes.erasure.markers import erase_episode, erased_characters, forget_characters, is_erased
from castlist.episodes.erasure.preview import sheet_for
from castlist.episodes.erasure.redaction import note_traces, traces_of
from castlist.episodes.log import episodes_called, newest_named, newest_run
from castlist.episodes.memory import Shares
from castlist.episodes.revisions import Announce
from castlist_core.events import EpisodeRevised
from castlist_core.keys import SOURCE, EpisodeKeys, SeriesKeys, characters_erased_from, digest
from castlist_core.records.base import Asked, Documented, pack
from castlist_core.records.erasures import ErasedCharacter, Removal
from castlist_core.records.runs import Id, Run
from castlist_core.results.result import result_of
from castlist_core.store import Store


class Scope(StrEnum):
    EPISODE = "episode"
    SERIES = "series"
    CHARACTER = "character"


_FORMS = {
    Scope.EPISODE: [{"series", "episode"}, {"episode"}],
    Scope.SERIES: [{"series"}],
    Scope.CHARACTER: [{"series", "character"}, {"episode", "character"}],
}


class Erasure(Asked):
    """Asks for something to be erased for good. It is safe to repeat."""

    scope: Scope
    """Stated, so that a field left out by mistake never erases more than was meant."""
    series: Id | None = None
    episode: Id | None = None
    """With a character, only for an episode that is in no series."""
    character: Name | None = None
    """By id, or by any name that it has had."""
    dry_run: bool = Field(default=False, exclude_if=lambda dry_run: not dry_run)  # 0.2.0 refuses the field
    """Change nothing, and answer with what would be removed."""

    @model_validator(mode="after")
    def _has_its_fields(self) -> Self:
        given = {field for field in ("series", "episode", "character") if getattr(self, field)}
        if given not in _FORMS[self.scope]:
            forms = ", or ".join(" and ".join(sorted(form)) for form in _FORMS[self.scope])
            raise ValueError(f"the scope `{self.scope}` takes {forms}")
        return self


class ErasureReport(Documented):
    episodes: Sequence[str]
    """Those that were erased, or are searched for the character."""
    characters: Sequence[str] = ()
    """The character's ids."""
    pending: Sequence[str] = ()
    """The episodes that the namer has yet to clear of the character. Repeat the request to ask again."""
    inputs: Sequence[str]
    """The keys of their videos that are still in the store or lie in a source, for the producer to delete."""
    removed: Sequence[Removal] | None = None
    """For each episode that loses tracks. Null once whole episodes are erased, or if 0.2.0 did it."""
    sheet: str | None = None
    """From a dry run that found faces: a JPEG of them, in base64."""


def erase(erasure: Erasure, store: Store, announce: Announce) -> ErasureReport:
    """Raises RefusedInput if there is no such thing, since a slip must not close an id."""
    episodes = episodes_called(store, erasure.series, erasure.episode)
    character = _character(erasure.character, erasure.series, episodes, store) if erasure.character else None
    if erasure.dry_run:
        return _preview(character, episodes, store)
    if character:
        return _erase_character(character, erasure.series, episodes, store, announce)
    if erasure.scope is Scope.SERIES and erasure.series:
        store.put(SeriesKeys.of(erasure.series).erased, b"")
        episodes = episodes_called(store, erasure.series, erasure.episode)  # with any that began meanwhile
    erased = [erase_episode(store, keys) for keys in episodes]
    closings = [own.closing for own in erased if own.closing]
    for run in closings:
        announce(EpisodeRevised(run=run))
    delete_copies(store, erased)
    return ErasureReport(
        episodes=[run.episode for run in closings],
        inputs=_remaining(store, (video for own in erased for video in own.videos)),
    )


def _character(
    wanted: str, series: str | None, episodes: Sequence[EpisodeKeys], store: Store
) -> ErasedCharacter:
    shares = Shares.read(store, series).standing if series else {}
    # A share says as much as its result, which is a thousand times larger.
    results = (result_of(store, run) for run in _named(store, episodes) if run.episode not in shares)
    before = erased_characters(store, series, episodes[0]).values()
    return character_to_erase(wanted, shares.values(), results, before)


def _preview(
    character: ErasedCharacter | None, episodes: Sequence[EpisodeKeys], store: Store
) -> ErasureReport:
    named = _named(store, episodes)
    found = tracks_of(character, store, named) if character else list(all_tracks(store, named))
    return ErasureReport(
        episodes=[run.episode for keys in episodes if (run := newest_run(store, keys))],
        characters=character.ids if character else (),
        inputs=(),
        removed=_removals(found),
        sheet=sheet_for(found, store),
    )


def _erase_character(
    character: ErasedCharacter,
    series: str | None,
    episodes: Sequence[EpisodeKeys],
    store: Store,
    announce: Announce,
) -> ErasureReport:
    marker = characters_erased_from(series, episodes[0]) + digest(repr(character.ids).encode())
    if not store.has(marker):
        found = tracks_of(character, store, _named(store, episodes))
        # Before the marker, after which the faces that these match may be gone.
        for own in (own for own in found if own.matched):
            note_traces(store, EpisodeKeys.of(own.run), traces_of(own.matched, own.video_seconds))
        store.create(marker, pack(character.model_copy(update={"removed": _removals(found)})))
    if series:
        # At once, or each episode that is named anew would recall the face from the others.
        forget_characters(store, series, character.ids)
    runs = [run for keys in episodes if (run := newest_run(store, keys))]

    def is_pending(run: Run) -> bool:
        return not store.has(EpisodeKeys.of(run).cleared(marker)) and not is_erased(store, run)

    for run in filter(is_pending, runs):
        announce(EpisodeRevised(run=run))
    return ErasureReport(
        episodes=[run.episode for run in runs],
        characters=character.ids,
        pending=[run.episode for run in runs if is_pending(run)],
        inputs=_remaining(store, (run.inputs.video.key for run in runs)),
        removed=store.read(marker, ErasedCharacter).removed,
    )


def _named(store: Store, episodes: Iterable[EpisodeKeys]) -> list[Run]:
    return [run for keys in episodes if (run := newest_named(store, keys))]


def _removals(found: Iterable[FoundTracks]) -> tuple[Removal, ...]:
    removals = (own.removal for own in found if own.tracks or own.matched)
    return tuple(sorted(removals, key=lambda removal: removal.episode))


def _remaining(store: Store, inputs: Iterable[str]) -> list[str]:
    """A master is not looked for, so that an erasure never waits on somebody else's bucket."""
    return sorted(key for key in set(inputs) if key.startswith(SOURCE) or store.has(key))
