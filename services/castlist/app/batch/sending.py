"""Sending a batch to the gateway, and following it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from castlist.app.batch.board import Board, Done, EpisodeState, Ledger, Status
from castlist.app.local.workspace import REPORT_FILE, RESULT_FILE, remove_results
from castlist.app.remote.client import POLL_SECONDS, GatewayClient, TokenRefused
from castlist.app.request import InBucket
from castlist.episodes.erasure.markers import tells_of_erasure
from castlist.episodes.status import RunStatus
from castlist_core.errors import RefusedInput
from castlist_core.settings import Priority

_LOOKS_PER_POLL = 8  # a status costs the gateway a dozen listings, so 230 are not asked for each second


class RemoteBatch:
    """An outage or a wrong token is no episode's fault, and ends the command."""

    def __init__(
        self, board: Board, ledger: Ledger, out: Path | None, client: GatewayClient, priority: Priority
    ) -> None:
        self._board = board
        self._ledger = ledger
        self._out = out
        self._client = client
        self._priority = priority
        self._running: deque[tuple[int, Done]] = deque()

    def send(self, sending: Callable[[str], None]) -> None:
        """Submit every episode that the gateway does not have from the same inputs."""
        for at, item in self._board.waiting.items():
            with self._going_on(at):
                signature = item.signature(self._client.url, self._priority)
                done = self._ledger.done_for(item, signature)
                if done and (run := self._still_standing(at, done)):
                    self._show(at, done, run)
                    continue
                sending(str(item.request.episode))
                accepted = self._client.send(item.request, self._priority, hashes=self._ledger)
                done = Done(signature=signature, accepted=accepted)
                self._ledger.note(item, done)
                self._board.update({at: EpisodeState(status=Status.RUNNING, revision=accepted.revision)})
                self._look(1)
                self._running.append((at, done))

    def follow(self) -> None:
        """Until every run has ended."""
        while self._running:
            self._look(_LOOKS_PER_POLL)
            if self._running:
                time.sleep(POLL_SECONDS)

    def _still_standing(self, at: int, done: Done) -> RunStatus | None:
        """The earlier command's run, unless asking again may give another answer."""
        try:
            run = self._client.status_of(done.accepted) if done.accepted else None
        except RefusedInput as refusal:
            if tells_of_erasure(refusal):
                raise
            return None  # the gateway has it no longer
        if not run or (status := _status_of(run)) is Status.RUNNING:
            return run
        # Only the gateway can tell whether a master in a bucket has changed.
        is_local = not isinstance(self._board.items[at].request.video, InBucket)
        is_final = status in (Status.COMPLETE, Status.REFUSED) or (
            status is Status.PARTIAL and not run.reason
        )
        return run if is_local and is_final and run.revision == run.newest_revision else None

    def _look(self, count: int) -> None:
        for _ in range(min(count, len(self._running))):
            at, done = self._running.popleft()
            assert done.accepted
            with self._going_on(at):
                self._show(at, done, self._client.status_of(done.accepted))

    def _show(self, at: int, done: Done, run: RunStatus | None) -> None:
        standing = EpisodeState(status=Status.RUNNING)
        if run:
            standing = EpisodeState(status=_status_of(run), cause=run.reason, revision=run.revision)
        if standing.status is Status.RUNNING:
            self._running.append((at, done))
        elif run and self._out and standing.status.has_result:
            standing = self._saved(at, done, run, self._out / self._board.items[at].folder)
        if standing != self._board.standings[at]:
            self._board.update({at: standing})

    def _saved(self, at: int, done: Done, run: RunStatus, out: Path) -> EpisodeState:
        if done.standing and (out / RESULT_FILE).exists() and (out / REPORT_FILE).exists():
            return done.standing
        standing = EpisodeState.of_result(self._client.save(run, out))
        self._ledger.note(self._board.items[at], done.model_copy(update={"standing": standing}))
        return standing

    @contextmanager
    def _going_on(self, at: int) -> Iterator[None]:
        try:
            yield
        except TokenRefused:
            raise
        except RefusedInput as refusal:
            if self._out and tells_of_erasure(refusal):
                remove_results(self._out / self._board.items[at].folder)
            self._board.update({at: EpisodeState.of_error(refusal)})


def _status_of(run: RunStatus) -> Status:
    return Status.REFUSED if run.refused else Status(run.state)
