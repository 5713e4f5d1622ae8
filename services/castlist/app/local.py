"""Naming one episode on this machine: the services' own handlers, with a queue and a folder."""

import os
import threading
import uuid
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from castlist.app.files import check_readable, make_folder, name_of
from castlist.app.options import refusing_options
from castlist.app.stages import stages
from castlist.app.workspace import STORE_FOLDER, Workspace
from castlist_core.bus import Message
from castlist_core.bus.local import LocalBus
from castlist_core.errors import RunFailed
from castlist_core.events import EpisodeSubmitted, Event, RunStarted, StageFailed, Upload
from castlist_core.keys import INPUTS, RunKeys
from castlist_core.models.folder import ReadyModels, ready_models
from castlist_core.records.runs import Run
from castlist_core.results.result import Result
from castlist_core.settings import Method, Pack, Service
from castlist_core.store import Store
from castlist_core.store.folder import FolderStore
from castlist_core.store.identity import fingerprint
from castlist_core.worker.child import Ending, Outcome
from castlist_core.worker.loop import Observer, Patience, Worker


@dataclass(frozen=True)
class Job:
    video: Path
    out: Path
    subtitles: Path | None = None
    script: Path | None = None
    cast: Path | None = None
    language: str | None = None
    fps: float | None = None
    series: str | None = None
    library: Path | None = None
    """A store that episodes share, and with it their series' memory. By default, `store` in `out`."""
    episode: str | None = None
    """By default, the video's name and a fingerprint of its content."""
    meta: Mapping[str, str] = field(default_factory=dict)
    pack: Pack | None = None
    """By default standard, or basic where the hub cannot be reached."""
    method: Method = Method.JOINT
    landmarks: Path | None = None
    min_confidence: float = 0.0
    portrait_of: str | None = None
    models: Path | None = None
    workers: int | None = None
    """By default, one for each core."""
    notes: tuple[str, ...] = ()

    @property
    def files(self) -> dict[str, Path]:
        """The user's files, by their keys in the store."""
        given = {
            "video": self.video,
            "subtitles": self.subtitles,
            "script": self.script,
            "cast": self.cast,
            "landmarks": self.landmarks,
        }
        return {f"{INPUTS}{role}": path for role, path in given.items() if path}


def name_locally(job: Job, observer: Observer | None = None) -> Result:
    """Write `names.json` and `report.html`, reusing whatever an earlier run left in `job.out`.

    Raises RefusedInput, ModelUnavailable or RunFailed.
    """
    store, run = run_job(job, observer)
    workspace = Workspace(job.out, store, run)
    workspace.link(job.video, job.library)
    return workspace.refresh()


def run_job(job: Job, observer: Observer | None = None) -> tuple[Store, Run]:
    """Until the store has its result."""
    for path in job.files.values():
        check_readable(path)
    for folder in filter(None, (job.out, job.library)):
        make_folder(folder)
    models = ready_models(job.models, job.pack)
    store = FolderStore(job.library or job.out / STORE_FOLDER, job.files)
    run = _run(_submission(job, models), store, models, job.workers or _cores(), observer or Observer())
    if not store.has(RunKeys.of(run).result):
        raise RunFailed(
            f"another command has submitted this episode anew in {store.root}, and replaced this run"
        )
    return store, run


class _Watch(Observer):
    """Learns the run, and whether it has failed as a whole."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._lock = threading.Lock()
        self.run: Run | None = None
        self.error: Exception | None = None

    def published(self, event: Event) -> None:
        if isinstance(event, RunStarted):
            self.run = event.run
        elif isinstance(event, StageFailed) and event.failure.segment is None and not self.error:
            self.error = RunFailed(f"the {event.failure.service} failed: {event.failure.reason}")
        with self._lock:
            self._observer.published(event)

    def handled(self, service: Service, event: Event, ending: Ending, seconds: float) -> None:
        if ending.refusal:
            self.error = self.error or ending.refusal
        elif ending.outcome is Outcome.FAULT and service is Service.GATEWAY:
            self.error = RunFailed(ending.reason)
        with self._lock:
            self._observer.handled(service, event, ending, seconds)


def _run(
    submitted: EpisodeSubmitted, store: Store, models: ReadyModels, count: int, observer: Observer
) -> Run:
    flow = list(stages(models.folder, models.pack).values())
    topics = {topic for stage in flow for topic in stage.topics}
    bus, watch = LocalBus(), _Watch(observer)
    workers = [Worker("local", flow, bus, store, watch, Patience()) for _ in range(count)]
    bus.publish([Message.of(submitted)])
    with ThreadPoolExecutor(count) as pool:
        try:
            running = [pool.submit(worker.run) for worker in workers]
            while not (watch.error or bus.drained(topics, 0.1) or any(future.done() for future in running)):
                pass
        finally:
            for worker in workers:
                worker.stop()
    for future in running:
        future.result()
    if watch.error:
        raise watch.error
    assert watch.run
    return watch.run


def _submission(job: Job, models: ReadyModels) -> EpisodeSubmitted:
    uploads = {
        key.removeprefix(INPUTS): Upload(key=key, name=name_of(path)) for key, path in job.files.items()
    }
    with refusing_options():
        return EpisodeSubmitted(
            submission=uuid.uuid4().hex,
            series=job.series,
            episode=job.episode or default_episode(job.video),
            video=uploads["video"],
            subtitles=uploads.get("subtitles"),
            script=uploads.get("script"),
            cast=uploads.get("cast"),
            language=job.language,
            fps=job.fps,
            pack=models.pack,
            method=job.method,
            landmarks=uploads.get("landmarks"),
            min_confidence=job.min_confidence,
            portrait_of=job.portrait_of,
            meta=dict(job.meta),
            notes=(*job.notes, models.note) if models.note else job.notes,
        )


def default_episode(video: Path) -> str:
    with video.open("rb") as file:
        return f"{Path(name_of(video)).stem[:200]}-{fingerprint(file, video.stat().st_size)[:8]}"


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
