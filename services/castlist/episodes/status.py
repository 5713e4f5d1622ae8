"""How a run is doing, worked out from what is stored."""

from enum import StrEnum

from castlist.episodes.log import absent, decision_on, failures_of
from castlist_core.errors import RefusedInput, RunFailed
from castlist_core.keys import EpisodeKeys, PictureKeys, RunKeys
from castlist_core.records.base import Documented, Record, Span
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Decision, Episode, Failure, Run, Step
from castlist_core.store import Store


class State(StrEnum):
    """A run is `superseded` if a newer revision came before it had a result."""

    RUNNING = "running"
    COMPLETE = "complete"
    PARTIAL = "partial"
    FAILED = "failed"
    SUPERSEDED = "superseded"
    CANCELLED = "cancelled"

    @property
    def has_result(self) -> bool:
        return self in (State.COMPLETE, State.PARTIAL)


class Progress(Documented):
    """A picture stage counts segments. The text-aligner and the namer count to one."""

    done: int
    total: int | None
    """Null until the shot-detector has reached the end of the video."""


class RunStatus(Episode, Documented):
    revision: int
    newest_revision: int
    state: State
    progress: dict[str, Progress]
    reason: str | None
    """Why the run failed, or why a stage gave up on a segment."""
    refused: bool
    """The run failed by the fault of its input, and `reason` names the file."""
    missing: tuple[Span, ...]
    """The times that could not be analysed, as far as they are known yet."""

    @property
    def is_newest(self) -> bool:
        return self.revision == self.newest_revision

    def raise_if_lost(self) -> None:
        """As `castlist name` would, if the run will have no result."""
        if self.refused:
            raise RefusedInput(f"revision {self.revision}", str(self.reason))
        if self.state is State.FAILED:
            raise RunFailed(self.reason)
        if self.state is State.CANCELLED:
            raise RunFailed(f"revision {self.revision} was cancelled")
        if self.state is State.SUPERSEDED:
            raise RunFailed(f"revision {self.revision} was superseded by revision {self.newest_revision}")


class _Outcome(Record):
    """The little of `names.json` that a status needs."""

    status: State
    missing: tuple[Span, ...]


def status_of(store: Store, episode: Episode, revision: int | None = None) -> RunStatus:
    """As `run_status`, but it raises NotFound."""
    if not (found := run_status(store, episode, revision)):
        raise absent(episode, revision, "was never started")
    return found


def run_status(store: Store, episode: Episode, revision: int | None = None) -> RunStatus | None:
    """Of the newest run, unless a revision is given. None if there is no such run."""
    keys = EpisodeKeys.of(episode)
    newest = len(store.keys(keys.log))
    revision = newest if revision is None else revision
    if not 1 <= revision <= newest:
        return None
    run = store.read(keys.entry(revision), Run)
    named = store.has(keys.run(revision).result)
    failures = failures_of(store, run)
    fatal = [failure for failure in failures if failure.segment is None]
    lost = sorted({(f.segment.start, f.segment.end) for f in failures if f.segment})
    missing = tuple(Span(start=start, end=end) for start, end in lost)
    if named and any(store.has(keys.run(number).published) for number in range(revision, newest + 1)):
        outcome = _Outcome.model_validate_json(store.get(keys.run(revision).result))
        state, missing = outcome.status, outcome.missing
    elif named and not fatal:
        state = State.RUNNING
    elif decision_on(store, run) is Decision.CANCELLED:
        state = State.CANCELLED
    elif fatal:
        state = State.FAILED
    else:
        state = State.SUPERSEDED if revision < newest else State.RUNNING
    cause = None if state is State.COMPLETE else next(iter(fatal or failures), None)
    return RunStatus(
        series=run.series,
        episode=run.episode,
        revision=revision,
        newest_revision=newest,
        state=state,
        progress=_progress(store, run, named=state.has_result),
        reason=_reason(cause) if cause else None,
        refused=state is State.FAILED and fatal[0].refused,
        missing=missing,
    )


def _reason(failure: Failure) -> str:
    return failure.reason if failure.refused else f"the {failure.service} failed: {failure.reason}"


def _progress(store: Store, run: Run, *, named: bool) -> dict[str, Progress]:
    picture = PictureKeys(run)
    scan = store.find(picture.scan, Scan)
    total = len(scan.segments) if scan else None

    def done(step: Step) -> int:
        # A finished scan speaks for its clips, which are deleted some time after the run.
        if total is not None and step == run.inputs.steps[0]:
            return total
        return len(store.keys(picture.product(step.product).prefix))

    return {
        "text-aligner": Progress(done=int(store.has(RunKeys.of_base(run).text)), total=1),
        **{step.service: Progress(done=done(step), total=total) for step in run.inputs.steps},
        "namer": Progress(done=int(named), total=1),
    }
