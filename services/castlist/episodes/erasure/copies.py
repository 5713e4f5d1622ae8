"""Deleting the files that `castlist submit` stored, with the last episode that uses them."""

from collections.abc import Iterable, Iterator

from castlist_core.keys import COPIES, EPISODES, EpisodeKeys
from castlist_core.records.erasures import ErasedEpisode
from castlist_core.records.runs import Run
from castlist_core.store import Store

_IDENTITY_DIGITS = 16  # a text's identity is the start of the hash under which its copy lies


def delete_copies(store: Store, erased: Iterable[ErasedEpisode]) -> None:
    """Those that the erased episodes used, unless any revision of another episode does."""
    unused = {identity for own in erased for identity in _identities(own.videos, own.texts)}
    copies = [key for key in store.keys(COPIES) if _identity(key) in unused]
    if not copies:
        return
    for run in _living_runs(store):
        unused -= _identities([run.inputs.video.key], texts_of(run))
    store.delete(key for key in copies if _identity(key) in unused)


def texts_of(run: Run) -> list[str]:
    """The identities of its files other than the video."""
    inputs = run.inputs
    return [own.identity for own in (inputs.subtitles, inputs.script, inputs.cast, inputs.landmarks) if own]


def _identities(videos: Iterable[str], texts: Iterable[str]) -> set[str]:
    return {*(_identity(key) for key in videos if key.startswith(COPIES)), *texts}


def _identity(copy: str) -> str:
    return copy.removeprefix(COPIES)[:_IDENTITY_DIGITS]


def _living_runs(store: Store) -> Iterator[Run]:
    """An erased episode has no log."""
    for series in store.folders(EPISODES):
        for episode in map(EpisodeKeys, store.folders(series)):
            yield from filter(None, (store.find(key, Run) for key in store.keys(episode.log)))
