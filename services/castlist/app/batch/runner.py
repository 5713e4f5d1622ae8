"""Naming a batch on either backend, with a ledger of what the next command need not do again."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from castlist.app.backend import Backend
from castlist.app.batch.board import Board, EpisodeState, Status
from castlist.app.batch.items import Item
from castlist.app.files import REPORT_FILE, RESULT_FILE, remove_results
from castlist.app.request import InBucket
from castlist.episodes.renaming import Renaming
from castlist.episodes.status import RunStatus, State
from castlist.protocol.bodies import Accepted
from castlist.protocol.queries import RunQuery
from castlist_core.errors import Erased, RefusedInput, RunFailed, TokenRefused
from castlist_core.keys import slug
from castlist_core.records.base import Stored
from castlist_core.settings import Method
from castlist_core.store.folder import FolderStore

LEDGER_FOLDER = ".castlist-batch"

_LOOKS_PER_POLL = 8  # a status costs a dozen listings, so 230 are not asked for each second
_LOOKS_PER_SUBMISSION = 2  # more than one, so that saving keeps up with sending


class Done(Stored):
    signature: str
    standing: EpisodeState | None = None
    """Once the results are in the episode's folder. Released versions store it under this name."""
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


class BatchRunner:
    """A bad episode costs only itself. An outage or a wrong token ends the command."""

    def __init__(
        self, board: Board, ledger: Ledger, backend: Backend, out: Path | None, doing: Callable[[str], None]
    ) -> None:
        self._board = board
        self._ledger = ledger
        self._backend = backend
        self._out = out
        self._doing = doing
        self._done: dict[int, Done] = {}
        self._running: deque[int] = deque()

    def submit(self) -> None:
        """Every episode that the backend does not have from the same inputs."""
        for at, item in self._board.waiting.items():
            with self._going_on(at):
                signature = item.signature(*self._backend.circumstances)
                self._done[at] = self._ledger.done_for(item, signature) or Done(signature=signature)
                if run := self._earlier_run(at):
                    self._show(at, run)
                    continue
                self._doing(f"Starting {item.request.episode}")
                accepted = self._backend.submit(item.request, self._ledger)
                self._note(at, Done(signature=signature, accepted=accepted))
                self._board.update({at: EpisodeState(status=Status.RUNNING, revision=accepted.revision)})
                self._look(_LOOKS_PER_SUBMISSION)
                self._running.append(at)

    def finish(self) -> None:
        """Wait for every run, and then let each series' earlier episodes learn from its later ones."""
        self._doing("Episodes")
        while self._running:
            self._look(_LOOKS_PER_POLL)
            if self._running:
                self._backend.pause()
        named = {at: own.request for at, own in enumerate(self._board.items) if self._board.has_result(at)}
        for series in sorted({r.series for r in named.values() if r.series and r.method is Method.JOINT}):
            self._rename(series, {own.episode: at for at, own in named.items() if own.series == series})

    def _rename(self, series: str, places: dict[str | None, int]) -> None:
        key = f"series/{slug(series, self._backend.place)}"
        applied = self._ledger.find(key, Applied)
        report = self._backend.rename(
            Renaming(series=series, unless_memory=applied and applied.position),
            lambda renamed: self._doing(f"Applying the series' memory to {renamed.episode}"),
        )
        for renamed in report.episodes:
            at = places.get(renamed.episode)
            if at is not None and renamed.revision != self._done[at].revision:
                with self._going_on(at):
                    run = RunQuery(series=series, episode=renamed.episode, revision=renamed.revision)
                    self._show(at, self._backend.status(run))
        self._ledger.write(key, Applied(position=report.memory))

    def _earlier_run(self, at: int) -> RunStatus | None:
        request, revision = self._board.items[at].request, self._done[at].revision
        if not revision or not request.episode:
            return None
        query = RunQuery(series=request.series, episode=request.episode, revision=revision)
        run = self._backend.resume(query)
        # Only the gateway can tell whether a master in a bucket has changed.
        return None if run and run.state is not State.RUNNING and isinstance(request.video, InBucket) else run

    def _look(self, count: int) -> None:
        for _ in range(min(count, len(self._running))):
            at = self._running.popleft()
            accepted = self._done[at].accepted
            assert accepted
            with self._going_on(at):
                self._show(at, self._backend.status_of(accepted))

    def _show(self, at: int, run: RunStatus | None) -> None:
        state = EpisodeState(status=Status.RUNNING)
        if run:
            status = Status.REFUSED if run.refused else Status(run.state)
            state = EpisodeState(status=status, cause=run.reason, revision=run.revision)
        if state.status is Status.RUNNING:
            self._running.append(at)
        elif run and self._out and run.state.has_result:
            state = self._saved(at, run, self._out / self._board.items[at].folder)
        if state != self._board.states[at]:
            self._board.update({at: state})

    def _saved(self, at: int, run: RunStatus, out: Path) -> EpisodeState:
        saved = self._done[at].standing
        is_whole = (out / RESULT_FILE).exists() and (out / REPORT_FILE).exists()
        if saved and saved.revision == run.revision and is_whole:
            return saved
        saved = EpisodeState.of_result(self._backend.save(self._board.items[at].request, run, out))
        self._note(at, self._done[at].model_copy(update={"standing": saved}))
        return saved

    def _note(self, at: int, done: Done) -> None:
        self._done[at] = done
        self._ledger.note(self._board.items[at], done)

    @contextmanager
    def _going_on(self, at: int) -> Iterator[None]:
        try:
            yield
        except TokenRefused:
            raise
        except (RefusedInput, RunFailed) as error:
            if self._out and isinstance(error, Erased):
                remove_results(self._out / self._board.items[at].folder)
            self._board.update({at: EpisodeState.of_error(error)})
