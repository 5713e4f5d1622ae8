"""A series' memory in the store: numbered shares, each created only if its number is free.

So a namer that writes has seen every share before its own, and two episodes that finish at once neither
lose a share nor give two people one id.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from castlist_core.errors import MissingObject
from castlist_core.keys import SeriesKeys
from castlist_core.records.base import pack, unpack
from castlist_core.records.memory import Share
from castlist_core.store import Store

_READERS = 8  # as many as the S3 store has connections
_last_read: dict[str, dict[tuple[str, str], Share]] = {}
"""One series' shares, by key and stamp. An editor's every correction would otherwise fetch them all."""


@dataclass(frozen=True)
class Shares:
    """The memory at one moment."""

    keys: SeriesKeys
    entries: Mapping[str, Share]
    """By key, oldest first."""

    @classmethod
    def read(cls, store: Store, series: str) -> Self:
        keys = SeriesKeys.of(series)
        while True:
            listed = store.stamps(keys.memory).items()
            known = _last_read.pop(keys.memory, {})
            new = [entry for entry in listed if entry not in known]
            # A share that has gone since the listing has been replaced by one that the listing lacks.
            with suppress(MissingObject), ThreadPoolExecutor(_READERS) as pool:
                for entry, content in zip(new, pool.map(store.get, (key for key, _ in new)), strict=True):
                    known[entry] = unpack(content, Share)
                _last_read.clear()
                _last_read[keys.memory] = {entry: known[entry] for entry in listed}
                return cls(keys, {key: known[key, stamp] for key, stamp in listed})

    @property
    def position(self) -> int:
        return int(max(self.entries, default="0").removeprefix(self.keys.memory))

    @cached_property
    def standing(self) -> dict[str, Share]:
        """Each episode's, of its highest revision."""
        by_revision = sorted(self.entries.values(), key=lambda share: share.revision)
        return dict(sorted({share.episode: share for share in by_revision}.items()))

    def put(self, store: Store, share: Share) -> bool:
        """Replace an episode's share, unless that is newer. False if the memory must be read again."""
        old = self.standing.get(share.episode)
        if not old or (old.revision <= share.revision and pack(old) != pack(share)):
            if not self._append(store, share):
                return False
            old = None
        store.delete(
            key for key, own in self.entries.items() if own.episode == share.episode and own is not old
        )
        return True

    def _append(self, store: Store, share: Share) -> bool:
        key = self.keys.share(self.position + 1)
        if not store.create(key, pack(share)):
            return False
        # The number is also free if its share has been replaced, by a later one that this has not seen.
        if overtaken := max(store.keys(self.keys.memory), default=key) != key:
            store.delete([key])
        return not overtaken
