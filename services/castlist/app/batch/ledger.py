"""What a command has done for a batch, which the next need not do again."""

from castlist.app.batch.board import EpisodeState
from castlist.app.batch.plan import Item
from castlist.protocol.bodies import Accepted
from castlist_core.keys import slug
from castlist_core.records.base import Stored
from castlist_core.store.folder import FolderStore

LEDGER_FOLDER = ".castlist-batch"


class Done(Stored):
    signature: str
    standing: EpisodeState | None = None
    """Once the results are in the episode's folder."""
    accepted: Accepted | None = None

    @property
    def revision(self) -> int | None:
        noted = self.standing or self.accepted
        return noted.revision if noted else None


class Applied(Stored):
    """How much of a series' memory all its episodes have been named with."""

    position: int


class Ledger(FolderStore):
    """Beside the status file. Deleting it loses only time."""

    def done_for(self, item: Item, signature: str) -> Done | None:
        done = self.find(self._key(item), Done)
        return done if done and done.signature == signature else None

    def note(self, item: Item, done: Done) -> None:
        self.write(self._key(item), done)

    def _key(self, item: Item) -> str:
        return f"episodes/{slug(str(item.folder))}"
