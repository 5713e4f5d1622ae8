"""This machine: the services' own handlers, with a pool of processes and a folder."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path

from castlist.app.backend import Backend
from castlist.app.files import make_folder, name_of, remove_results
from castlist.app.local.pool import Pool
from castlist.app.local.workspace import STORE_FOLDER, Workspace, check_vacant
from castlist.app.request import InBucket, Request
from castlist.episodes.cancellation import Cancellation, CancellationReport, cancel
from castlist.episodes.corrections.entry import correct
from castlist.episodes.corrections.request import Edit
from castlist.episodes.erasure.markers import is_erased
from castlist.episodes.erasure.request import Erasure, ErasureReport, erase
from castlist.episodes.log import named_run
from castlist.episodes.memory import Shares
from castlist.episodes.renaming import Renamed, Renaming, RenamingReport, rename
from castlist.episodes.retention import delete_scratch
from castlist.episodes.status import RunStatus, State, run_status, status_of
from castlist.pipeline import PIPELINE, Pipeline
from castlist.protocol.bodies import Accepted
from castlist.protocol.queries import RunQuery
from castlist_core.errors import Erased, ModelUnavailable, RefusedInput, RunFailed
from castlist_core.events import EpisodeRevised, Upload, UrgentEvent
from castlist_core.keys import INPUTS, EpisodeKeys
from castlist_core.models.catalogue import PACKS
from castlist_core.models.folder import ModelFolder, ReadyModels, ready_models
from castlist_core.processor import cores
from castlist_core.records.runs import Episode
from castlist_core.results.result import Result, result_of
from castlist_core.settings import Pack
from castlist_core.store import Store
from castlist_core.store.folder import DRAFTS, FolderStore
from castlist_core.worker.loop import Observer


@dataclass
class LocalBackend(Backend):
    """No model is fetched and no process started until an episode is submitted."""

    library: Path
    """The store's folder."""
    _: KW_ONLY
    folders: Sequence[Path] = ()
    """Output folders to keep up to date, besides those that the library knows of."""
    models: Path | None = None
    pack: Pack | None = None
    workers: int | None = None
    """By default, one for each core."""
    keeps_scratch: bool = True
    waits_for_hub: bool = False
    """Through a hiccup, even if no series needs the standard pack."""
    observer: Observer = field(default_factory=Observer)
    pipeline: Pipeline = PIPELINE

    def __post_init__(self) -> None:
        self.place = str(self.library.resolve())
        self._store = FolderStore(self.library)
        self._pool: Pool | None = None
        self._models: ReadyModels | None = None

    @property
    def circumstances(self) -> tuple[object, ...]:
        return self._models_for(None).pack, self.library.resolve()

    def submit(self, request: Request, notebook: Store | None = None) -> Accepted:
        if isinstance(request.video, InBucket):
            raise RefusedInput(str(request.video), "only `castlist submit` reads a video in a bucket")
        request.draft()  # so that a slip is refused before any model is fetched
        make_folder(self.library)
        models = self._models_for(request.series)
        notes = (*request.notes, models.note) if models.note else request.notes
        draft = replace(request, pack=models.pack, notes=notes).draft()
        uploads = {
            role: Upload(key=INPUTS + role, name=name_of(path)) for role, path in request.files.items()
        }
        if not self._pool:
            stages = [self.pipeline.stage(own, models.folder, models.pack) for own in self.pipeline.services]
            self._pool = Pool(self.library, stages, self.workers or cores(), self.observer)
        files = {INPUTS + role: path for role, path in request.files.items()}
        self._pool.start(draft.model_copy(update=uploads), files)
        return Accepted(**dict(draft), revision=None, url="")

    def status_of(self, accepted: Accepted) -> RunStatus | None:
        if not self._pool or not (ended := self._pool.ending_of(accepted)):
            return None
        if ended.run and not self.keeps_scratch:
            delete_scratch(self._store, ended.run)
        if is_erased(self._store, accepted):
            raise Erased(accepted.episode)
        if ended.error:
            raise ended.error
        status = run_status(self._store, ended.run, ended.run.revision) if ended.run else None
        if not status or status.state is State.RUNNING:
            raise RunFailed(ended.last_fault or f"the run ended with no result in {self.library}")
        return status

    def pause(self) -> None:
        if self._pool:
            self._pool.wait()

    def resume(self, run: RunQuery) -> RunStatus | None:
        """A partial result is asked for again, which costs only the segments that were lost by a fault."""
        found = run_status(self._store, run, run.revision)
        return found if found and found.state is State.COMPLETE and found.is_newest else None

    def save(self, request: Request, ended: RunStatus, out: Path) -> Result:
        workspace = Workspace(out, self._store, ended)
        workspace.link(request.files["video"])
        return workspace.refresh()

    def status(self, run: RunQuery) -> RunStatus:
        return status_of(self._store, run, run.revision)

    def correct(self, edit: Edit) -> Result:
        self.announce(EpisodeRevised(run=correct(edit, self._store)))
        return result_of(self._store, named_run(self._store, edit))

    def cancel(self, asked: Cancellation) -> CancellationReport:
        return cancel(asked, self._store)

    def erase(self, asked: Erasure) -> ErasureReport:
        report = erase(asked, self._store, self.announce)
        if asked.dry_run:
            return report
        self._store.delete(self._store.keys(DRAFTS))
        for name in report.episodes:  # also those that an interrupted command had cleared
            self._update_folders(Episode(series=asked.series, episode=name))
        return report

    def rename(self, asked: Renaming, tell: Callable[[Renamed], None]) -> RenamingReport:
        def announce(event: UrgentEvent) -> None:
            self.announce(event)
            if receipt := self._store.find(EpisodeKeys.of(event.run).renaming(asked.id), Renamed):
                tell(receipt)

        return rename(asked, self._store, announce)

    def announce(self, event: UrgentEvent) -> None:
        """Stand in for the bus and the namer's worker. A folder's subscribers are its output folders."""
        if not is_erased(self._store, event.run):
            namer = self.pipeline.stage("namer", ModelFolder.at(self.models), event.run.inputs.pack).load()
            for _ in namer(event, self._store):
                pass
        self._update_folders(event.run)

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def _update_folders(self, episode: Episode) -> None:
        shown = Workspace.all_in(self._store, episode, *self.folders)
        if is_erased(self._store, episode):
            for workspace in shown:
                remove_results(workspace.out)
            self._store.delete(self._store.keys(EpisodeKeys.of(episode).folders))
        else:
            for workspace in shown:
                workspace.refresh()

    def _models_for(self, series: str | None) -> ReadyModels:
        """Settled once. Basic never stands in for a series that it would recall nobody of."""
        if not self._models:
            patient = self.waits_for_hub or self._knows_by_standard(series)
            self._models = ready_models(self.models, self.pack, patient=patient)
        if (reason := self._models.why_not_standard) and self._knows_by_standard(series):
            raise ModelUnavailable(
                f"series {series!r} was learned with the standard pack, and the basic one would recall "
                f"nobody. {reason} To go on without that memory, pass `--pack basic`."
            )
        return self._models

    def _knows_by_standard(self, series: str | None) -> bool:
        shares = Shares.read(self._store, series).standing.values() if series else ()
        return any(share.face_model == PACKS[Pack.STANDARD].face_model for share in shares)


def name_locally(
    request: Request,
    out: Path,
    library: Path | None = None,
    *,
    models: Path | None = None,
    workers: int | None = None,
    observer: Observer | None = None,
) -> Result:
    """One episode, into a folder that holds its store too unless there is a library."""
    request.draft()
    check_vacant(out, request)
    make_folder(out)
    library, observer = library or out / STORE_FOLDER, observer or Observer()
    backend = LocalBackend(library, models=models, pack=request.pack, workers=workers, observer=observer)
    with closing(backend):
        ended = backend.finish(request)
        check_vacant(out, request)  # another command may have finished meanwhile
        return backend.save(request, ended, out)
