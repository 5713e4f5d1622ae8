"""Naming one episode on this machine: the services' own handlers, with a queue and a folder."""

import os
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Self

from castlist.app.files import make_folder, name_of
from castlist.app.local.pool import Work, work_through
from castlist.app.local.workspace import STORE_FOLDER, Workspace
from castlist.app.request import Request
from castlist_core.errors import RefusedInput
from castlist_core.events import Upload
from castlist_core.keys import INPUTS
from castlist_core.models.folder import ReadyModels, ready_models
from castlist_core.records.runs import Run
from castlist_core.results.result import Result
from castlist_core.store import Store
from castlist_core.store.folder import FolderStore
from castlist_core.worker.loop import Observer


@dataclass(frozen=True)
class Job(Request):
    video: Path
    out: Path
    _: KW_ONLY
    library: Path | None = None
    """A store that episodes share, and with it their series' memory. By default, `store` in `out`."""
    models: Path | None = None
    workers: int | None = None
    """By default, one for each core."""

    @classmethod
    def of(
        cls,
        request: Request,
        out: Path,
        library: Path | None,
        models: Path | None = None,
        workers: int | None = None,
    ) -> Self:
        if not isinstance(request.video, Path):
            raise RefusedInput(str(request.video), "only `castlist submit` reads a video in a bucket")
        return cls(**vars(request), out=out, library=library, models=models, workers=workers)

    def work(self, models: ReadyModels) -> Work:
        notes = (*self.notes, models.note) if models.note else self.notes
        draft = replace(self, pack=models.pack, notes=notes).draft()
        uploads = {role: Upload(key=INPUTS + role, name=name_of(path)) for role, path in self.files.items()}
        outside = {INPUTS + role: path for role, path in self.files.items()}
        return Work(
            draft.model_copy(update=uploads), FolderStore(self.library or self.out / STORE_FOLDER, outside)
        )

    def write_results(self, store: Store, run: Run) -> Result:
        workspace = Workspace(self.out, store, run)
        workspace.link(self.video, self.library)
        return workspace.refresh()


def name_locally(job: Job, observer: Observer | None = None) -> Result:
    """Write `names.json` and `report.html`, reusing whatever an earlier run left in `job.out`.

    Raises RefusedInput, ModelUnavailable or RunFailed.
    """
    return job.write_results(*run_job(job, observer))


def run_job(job: Job, observer: Observer | None = None) -> tuple[Store, Run]:
    """Until the store has its result."""
    job.draft()  # so that a slip is refused before any model is fetched
    for folder in filter(None, (job.out, job.library)):
        make_folder(folder)
    models = ready_models(job.models, job.pack)
    [ended] = work_through([job.work(models)], models, job.workers or cores(), observer or Observer())
    if ended.error:
        raise ended.error
    assert ended.run
    return ended.work.store, ended.run


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
