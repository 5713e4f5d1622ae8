"""Paging through a series. There is no index, so a page reads a bounded number of episodes."""

from typing import NamedTuple

from castlist.episodes.log import newest_named, newest_run
from castlist.protocol.bodies import AppearancePage, EpisodePage, ListedEpisode
from castlist.protocol.queries import AppearancesQuery, EpisodesQuery
from castlist_core.errors import RefusedInput
from castlist_core.keys import EpisodeKeys, series_prefix
from castlist_core.results.names import FaceNamed, VoiceNamed, appearances_of
from castlist_core.results.result import result_of
from castlist_core.store import Store

EPISODES_PER_SEARCH = 10
"""Each costs reading one `names.json`, of a few megabytes."""


class _Cursor(NamedTuple):
    """Where a page starts: an episode, and how many appearances of which revision were given before."""

    folder: str = ""
    revision: int = 0
    given: int = 0

    def __str__(self) -> str:
        return f"{self.folder}.{self.revision}.{self.given}"

    @classmethod
    def read(cls, text: str | None) -> "_Cursor":
        if not text:
            return cls()
        folder, *numbers = text.split(".")
        if len(numbers) != 2 or not all(number.isdecimal() for number in numbers):
            raise RefusedInput("cursor", "it is not the `next` of a page")
        return cls(folder, *map(int, numbers))


def episode_page(store: Store, query: EpisodesQuery) -> EpisodePage:
    listed: list[ListedEpisode] = []
    for count, (folder, keys) in enumerate(_episodes(store, query.series, _Cursor.read(query.cursor))):
        if count == query.limit:
            return EpisodePage(episodes=listed, next=str(_Cursor(folder)))
        # An episode whose every submission was refused has a folder, but no run.
        if newest := newest_run(store, keys):
            named = newest_named(store, keys)
            revisions = {"newest_revision": newest.revision, "named_revision": named and named.revision}
            listed.append(ListedEpisode(series=newest.series, episode=newest.episode, **revisions))
    return EpisodePage(episodes=listed, next=None)


def appearance_page(store: Store, query: AppearancesQuery) -> AppearancePage:
    """An episode that is revised between two of its pages starts again, so nothing of it is skipped."""
    start = _Cursor.read(query.cursor)
    found: list[FaceNamed | VoiceNamed] = []
    for count, (folder, keys) in enumerate(_episodes(store, query.series, start)):
        room = query.limit - len(found)
        if not room or count == EPISODES_PER_SEARCH:
            return AppearancePage(appearances=found, next=str(_Cursor(folder)))
        if (run := newest_named(store, keys)) and not run.inputs.portrait_of:
            given = start.given if (folder, run.revision) == (start.folder, start.revision) else 0
            rest = appearances_of(result_of(store, run), query.character)[given:]
            found += rest[:room]
            if len(rest) > room:
                cursor = _Cursor(folder, run.revision, given + room)
                return AppearancePage(appearances=found, next=str(cursor))
    return AppearancePage(appearances=found, next=None)


def _episodes(store: Store, series: str | None, start: _Cursor) -> list[tuple[str, EpisodeKeys]]:
    prefix = series_prefix(series)
    folders = sorted(folder.removeprefix(prefix).removesuffix("/") for folder in store.folders(prefix))
    return [(folder, EpisodeKeys(f"{prefix}{folder}/")) for folder in folders if folder >= start.folder]
