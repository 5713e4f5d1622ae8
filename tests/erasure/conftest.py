import pytest

from castlist.episodes.erasure.request import Erasure, erase
from castlist.episodes.guard import guarded
from castlist.episodes.log import newest_named
from castlist.episodes.publication import withdraw_episode
from castlist.namer.stage import name_episode
from castlist_core.keys import EpisodeKeys
from castlist_core.records.runs import Episode
from tests.erasure.remains import likeness
from tests.namer.library import Library


class ErasableLibrary(Library):
    def handle(self, event):
        for batch in guarded(name_episode, withdraw_episode)(event, self.store):
            self.published += batch

    def erase(self, scope, **fields):
        return erase(Erasure(scope=scope, series=self.series, **fields), self.store, self.handle)

    def run(self, episode):
        return newest_named(self.store, EpisodeKeys.of(Episode(series=self.series, episode=episode)))

    def likeness(self, episode, name=None):
        return likeness(self.store, self.run(episode), self.result(episode), name)

    @property
    def topic(self):
        """As compaction leaves it."""
        last = {event.key: event for event in self.published}
        return {key: event for key, event in last.items() if event.packed()}


@pytest.fixture
def library(store):
    """Two episodes with the same two characters."""
    library = ErasableLibrary(store)
    for name in ("1", "2"):
        library.add(name, library.episode(Ann="Ann", Bob="Bob"))
    return library
