"""How each episode of a batch stands: a CSV file for people."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Self

from castlist.app.batch.items import Item
from castlist.app.files import write_whole
from castlist.output.exports.escaping import BYTE_ORDER_MARK, csv_line
from castlist_core.errors import CastlistError, Erased, RefusedInput
from castlist_core.records.base import Record
from castlist_core.results.result import Result
from castlist_core.results.timecode import clock

_FIGURES = ("revision", "matched", "characters", "tracks", "named_tracks")
_PLACES = ("video", "subtitles", "script", "out")
_HEADINGS = ("series", "episode", "status", "cause", *_FIGURES, *_PLACES, "notes")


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
        if isinstance(error, Erased):
            return cls(status=Status.ERASED)
        status = Status.REFUSED if isinstance(error, RefusedInput) else Status.FAILED
        return cls(status=status, cause=str(error))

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
        self.states = [EpisodeState(status=Status.WAITING)] * len(items)
        self._lines = [self._line(at) for at in range(len(items))]
        self.update(
            {at: EpisodeState(status=Status.REFUSED, cause=i.cause) for at, i in enumerate(items) if i.cause}
        )

    @property
    def waiting(self) -> dict[int, Item]:
        return {at: item for at, item in enumerate(self.items) if self.states[at].status is Status.WAITING}

    @property
    def counts(self) -> Counter[Status]:
        return Counter(state.status for state in self.states)

    def has_result(self, at: int) -> bool:
        return self.states[at].status.has_result

    def update(self, states: Mapping[int, EpisodeState]) -> None:
        news = [at for at, state in states.items() if state.gist != self.states[at].gist]
        for at, state in states.items():
            self.states[at] = state
            self._lines[at] = self._line(at)
        if self.file:
            text = "".join([BYTE_ORDER_MARK, csv_line(_HEADINGS), *self._lines])
            write_whole(self.file, text.encode(errors="replace"))
        for at in news:
            self._tell(self.items[at], self.states[at])

    def _line(self, at: int) -> str:
        item, state = self.items[at], self.states[at]
        out = self._out / item.folder if self._out and self.has_result(at) else None
        cells = {**vars(item.request), **dict(state), "out": out}
        cells["notes"] = " ".join((*item.notes, *state.notes))
        return csv_line([cells[heading] for heading in _HEADINGS])
