"""Naming a batch on this machine, with one pool of workers and one library."""

import shutil
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from castlist.app.batch.board import Board, Done, EpisodeState, Ledger, Status
from castlist.app.batch.plan import Item
from castlist.app.job import Job
from castlist.app.local.pool import Ended, Work, work_through
from castlist.app.local.workspace import REPORT_FILE, RESULT_FILE
from castlist.episodes.log import newest_named, newest_run
from castlist.episodes.memory import Shares
from castlist_core.errors import RefusedInput
from castlist_core.keys import EpisodeKeys, PictureKeys, RunKeys, slug
from castlist_core.models.folder import ReadyModels
from castlist_core.records.base import Stored
from castlist_core.records.runs import Episode
from castlist_core.results.result import result_of
from castlist_core.settings import Method
from castlist_core.store.folder import FolderStore
from castlist_core.worker.loop import Observer


class _Applied(Stored):
    """In the ledger: how much of a series' memory all its episodes have been named with."""

    position: int


class LocalBatch:
    def __init__(self, board: Board, ledger: Ledger, out: Path, library: Path, models: ReadyModels) -> None:
        self._board = board
        self._ledger = ledger
        self._out = out
        self._store = FolderStore(library)
        self._models = models
        self._signatures: dict[int, str] = {}

    def name(self, workers: int, observer: Observer) -> None:
        """Name every episode that has no complete result from the same inputs."""
        settled: dict[int, EpisodeState] = {}
        todo: dict[str, tuple[int, Job, Work]] = {}
        for at, item in self._board.waiting.items():
            try:
                job = Job.of(item.request, self._out / item.folder, self._store.root)
                self._signatures[at] = item.signature(self._models.pack, self._store.root.resolve())
                if standing := self._finished(at, item):
                    settled[at] = standing
                else:
                    work = job.work(self._models)
                    todo[work.submitted.path] = at, job, work
            except RefusedInput as refusal:
                settled[at] = EpisodeState.of_error(refusal)
        self._board.update(settled)

        def started(work: Work) -> None:
            self._board.update({todo[work.submitted.path][0]: EpisodeState(status=Status.RUNNING)})

        works = [work for _, _, work in todo.values()]
        with closing(work_through(works, self._models, workers, observer, started)) as endings:
            for ended in endings:
                at, job, _ = todo[ended.work.submitted.path]
                self._close(at, job, ended)

    def share_memory(self, renaming: Callable[[str], None]) -> None:
        """Let each series' earlier episodes learn from its later ones. No picture is decoded."""
        named = {at: self._board.items[at] for at in self._signatures if self._has_result(at)}
        requests = [item.request for item in named.values() if item.request.method is Method.JOINT]
        for series in sorted({request.series for request in requests if request.series}):
            key = f"series/{slug(series, str(self._store.root.resolve()))}"
            if self._ledger.find(key, _Applied) == self._applied(series):
                continue
            # Imported here, since it loads the namer.
            from castlist.app.revisions import name_here, rename_series

            for run, _ in rename_series(self._store, series, partial(name_here, self._store)):
                renaming(run.episode)
            self._board.update({at: self._noted(at) for at, i in named.items() if i.request.series == series})
            self._ledger.write(key, self._applied(series))

    def _finished(self, at: int, item: Item) -> EpisodeState | None:
        """A partial result is asked for again, which costs only the segments that were lost by a fault."""
        done, out = self._ledger.done_for(item, self._signatures[at]), self._out / item.folder
        if not (done and done.standing and done.standing.status is Status.COMPLETE):
            return None
        newest = newest_run(self._store, _keys(item))
        is_whole = (out / RESULT_FILE).exists() and (out / REPORT_FILE).exists()
        return done.standing if is_whole and newest and newest.revision == done.standing.revision else None

    def _close(self, at: int, job: Job, ended: Ended) -> None:
        if ended.run:
            shutil.rmtree(self._store.root / PictureKeys(ended.run).scratch, ignore_errors=True)
            self._store.delete([RunKeys.of(ended.run).expiring])
        error = ended.error
        if ended.run and not error:
            try:
                job.write_results(ended.work.store, ended.run)
            except RefusedInput as refusal:
                error = refusal
        self._board.update({at: EpisodeState.of_error(error) if error else self._noted(at)})

    def _noted(self, at: int) -> EpisodeState:
        """Of the result that stands, which the ledger now has too."""
        item = self._board.items[at]
        run = newest_named(self._store, _keys(item))
        assert run
        standing = EpisodeState.of_result(result_of(self._store, run))
        self._ledger.note(item, Done(signature=self._signatures[at], standing=standing))
        return standing

    def _has_result(self, at: int) -> bool:
        return self._board.standings[at].status.has_result

    def _applied(self, series: str) -> _Applied:
        return _Applied(position=Shares.read(self._store, series).position)


def _keys(item: Item) -> EpisodeKeys:
    return EpisodeKeys.of(Episode(series=item.request.series, episode=item.request.episode))
