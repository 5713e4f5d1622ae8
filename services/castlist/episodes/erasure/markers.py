"""The markers of erasures, and the deleting that needs no result to be read.

A marker is stored first and never deleted. Whoever finds one deletes what it covers, so an erasure that
was interrupted, or overtaken by work in flight, is finished by the next to look.
"""

from collections.abc import Collection

from castlist.episodes.erasure.copies import texts_of
from castlist.episodes.memory import Shares
from castlist_core.keys import EpisodeKeys, SeriesKeys, characters_erased_from
from castlist_core.records.base import pack
from castlist_core.records.erasures import ErasedCharacter, ErasedEpisode
from castlist_core.records.memory import Share
from castlist_core.records.runs import Episode, Run
from castlist_core.store import Store

_LAST_REVISION = 2**31  # higher than any run's, so that no late namer's share replaces an erased episode's


def is_erased(store: Store, episode: Episode) -> bool:
    """At most two look-ups, and nothing is read."""
    return store.has(EpisodeKeys.of(episode).erased) or is_series_erased(store, episode.series)


def is_series_erased(store: Store, series: str | None) -> bool:
    return series is not None and store.has(SeriesKeys.of(series).erased)


def erased_characters(store: Store, series: str | None, episode: EpisodeKeys) -> dict[str, ErasedCharacter]:
    """Those that hold for an episode, by their markers' keys."""
    markers = store.keys(characters_erased_from(series, episode))
    return {key: store.read(key, ErasedCharacter) for key in markers}


def erase_episode(store: Store, keys: EpisodeKeys) -> ErasedEpisode:
    """Close it, and delete all but the lists of its keys on the `names` topic, which tombstones need."""
    if not store.has(keys.erased):
        store.create(keys.erased, pack(_marker(store, keys)))
    erased = store.read(keys.erased, ErasedEpisode)
    last = erased.closing.revision if erased.closing else 0
    runs = [keys.run(revision) for revision in range(1, last + 1)]
    kept = {keys.erased, *(run.announced for run in runs)}
    stored = [key for key in store.keys(keys.prefix) if key not in kept and not key.startswith(keys.folders)]
    store.delete([*stored, *(run.expiring for run in runs)])
    if erased.closing:
        _forget_episode(store, erased.closing)
    return erased


def forget_characters(store: Store, series: str, ids: Collection[str]) -> None:
    """Take them out of every share of the series' memory."""
    for key, share in Shares.read(store, series).entries.items():
        roles = tuple(role for role in share.roles if role.character not in ids)
        renamings = tuple(own for own in share.renamings if own.character not in ids)
        if (len(roles), len(renamings)) != (len(share.roles), len(share.renamings)):
            store.write(key, share.model_copy(update={"roles": roles, "renamings": renamings}))


def _marker(store: Store, keys: EpisodeKeys) -> ErasedEpisode:
    # An entry that has gone since the listing was deleted under another's marker, and that one stands.
    runs = [run for key in store.keys(keys.log) if (run := store.find(key, Run))]
    return ErasedEpisode(
        closing=runs[-1].model_copy(update={"revision": runs[-1].revision + 1}) if runs else None,
        videos=tuple(sorted({run.inputs.video.key for run in runs})),
        texts=tuple(sorted({text for run in runs for text in texts_of(run)})),
    )


def _forget_episode(store: Store, run: Run) -> None:
    if run.series is None:
        return
    if is_series_erased(store, run.series):
        store.delete(store.keys(SeriesKeys.of(run.series).memory))
        return
    empty = Share(episode=run.episode, revision=_LAST_REVISION, face_model=run.inputs.face_model)
    while not Shares.read(store, run.series).put(store, empty):
        pass
