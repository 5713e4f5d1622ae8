"""How each episode of a batch stands: a CSV file for people, and a ledger for the next command."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Self

from castlist.app.batch.plan import Item
from castlist.app.files import write_whole
from castlist.episodes.erasure.markers import tells_of_erasure
from castlist.output.exports.spreadsheet import BYTE_ORDER_MARK, csv_line
from castlist.protocol.bodies import Accepted
from castlist_core.errors import CastlistError, RefusedInput
from castlist_core.keys import slug
from castlist_core.records.base import Record, Stored
from castlist_core.results.clock import clock
from castlist_core.results.result import Result
from castlist_core.store.folder import FolderStore

LEDGER_FOLDER = ".castlist-batch"

_FIGURES = ("revision", "matched", "characters", "tracks", "named_tracks")
_HEADINGS = (
    "series",
    "episode",
    "status",
    "cause",
    *_FIGURES,
    "video",
    "subtitles",
    "script",
    "out",
    "notes",
)


class Status(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    """A dry run found nothing wrong."""
    RUNNING = "running"
    COMPLETE = "complete"
    PARTIAL = "partial"
    REFUSED = "refused"
    FAILED = "failed"
    SUPERSEDED = "superseded"
    CANCELLED = "cancelled"
    ERASED = "erased"

    @property
    def has_result(self) -> bool:
        return self in (Status.COMPLETE, Status.PARTIAL)


class EpisodeState(Record):
    status: Status
    cause: str | None = None
    revision: int | None = None
    matched: float | None = None
    """The share of the dialogue's words that have a speaker."""
    characters: int | None = None
    tracks: int | None = None
    named_tracks: int | None = None
    notes: tuple[str, ...] = ()

    @property
    def gist(self) -> tuple[Status, int | None]:
        """A change in this is worth telling."""
        return self.status, self.named_tracks

    @classmethod
    def of_error(cls, error: CastlistError) -> Self:
        if not isinstance(error, RefusedInput):
            return cls(status=Status.FAILED, cause=str(error))
        return (
            cls(status=Status.ERASED)
            if tells_of_erasure(error)
            else cls(status=Status.REFUSED, cause=str(error))
        )

    @classmethod
    def of_result(cls, result: Result) -> Self:
        missing = ", ".join(f"{clock(span.start)}-{clock(span.end)}" for span in result.missing)
        return cls(
            status=Status(result.status),
            cause=f"not analysed: {missing}" if missing else None,
            revision=result.revision,
            matched=round(result.alignment.matched, 2),
            characters=len(result.characters),
            tracks=len(result.tracks),
            named_tracks=sum(track.name is not None for track in result.tracks),
            notes=result.notes,
        )


class Done(Stored):
    """In the ledger: what a command did for an episode, which need not be done again."""

    signature: str
    standing: EpisodeState | None = None
    """Once the results are in the episode's folder."""
    accepted: Accepted | None = None


class Ledger(FolderStore):
    """Beside the status file. Deleting it loses only time."""

    def done_for(self, item: Item, signature: str) -> Done | None:
        done = self.find(self._key(item), Done)
        return done if done and done.signature == signature else None

    def note(self, item: Item, done: Done) -> None:
        self.write(self._key(item), done)

    def _key(self, item: Item) -> str:
        return f"episodes/{slug(str(item.folder))}"


class Board:
    """Episodes are known by their place in the batch. The file is whole at every moment."""

    def __init__(
        self,
        items: Sequence[Item],
        file: Path | None,
        out: Path | None,
        tell: Callable[[Item, EpisodeState], None],
    ) -> None:
        self.items = items
        self.file = file
        self._out = out
        self._tell = tell
        self.standings = [EpisodeState(status=Status.WAITING)] * len(items)
        self._lines = [self._line(at) for at in range(len(items))]
        self.update(
            {at: EpisodeState(status=Status.REFUSED, cause=i.cause) for at, i in enumerate(items) if i.cause}
        )

    @property
    def waiting(self) -> dict[int, Item]:
        return {at: item for at, item in enumerate(self.items) if self.standings[at].status is Status.WAITING}

    @property
    def counts(self) -> Counter[Status]:
        return Counter(standing.status for standing in self.standings)

    def update(self, standings: Mapping[int, EpisodeState]) -> None:
        news = [at for at, standing in standings.items() if standing.gist != self.standings[at].gist]
        for at, standing in standings.items():
            self.standings[at] = standing
            self._lines[at] = self._line(at)
        if self.file:
            text = "".join([BYTE_ORDER_MARK, csv_line(_HEADINGS), *self._lines])
            write_whole(self.file, text.encode(errors="replace"))
        for at in news:
            self._tell(self.items[at], self.standings[at])

    def _line(self, at: int) -> str:
        item, standing = self.items[at], self.standings[at]
        out = self._out / item.folder if self._out and standing.status.has_result else None
        cells = {**vars(item.request), **dict(standing), "out": out}
        cells["notes"] = " ".join((*item.notes, *standing.notes))
        return csv_line([cells[heading] for heading in _HEADINGS])
