"""A deployment, through its gateway."""

import time
from collections.abc import Callable
from pathlib import Path

from castlist.app.backend import Backend
from castlist.app.files import REPORT_FILE, RESULT_FILE, write_whole
from castlist.app.remote.client import POLL_SECONDS, GatewayClient
from castlist.app.remote.uploads import upload
from castlist.app.request import Request
from castlist.episodes.cancellation import Cancellation, CancellationReport
from castlist.episodes.corrections.request import Edit
from castlist.episodes.erasure.request import Erasure, ErasureReport
from castlist.episodes.renaming import Change, Renamed, Renaming, RenamingReport
from castlist.episodes.status import RunStatus, State
from castlist.protocol.bodies import Accepted, Revised
from castlist.protocol.queries import RenamingQuery, RunQuery
from castlist_core.errors import NotFound, Outage
from castlist_core.results.result import Result
from castlist_core.settings import Priority
from castlist_core.store import Store


class RemoteBackend(Backend):
    def __init__(self, client: GatewayClient, priority: Priority = Priority.NORMAL) -> None:
        self.place = client.name
        self._client = client
        self._priority = priority
        self._waiting_since: dict[str, float] = {}

    @property
    def circumstances(self) -> tuple[object, ...]:
        return self._client.url, self._priority

    def submit(self, request: Request, notebook: Store | None = None) -> Accepted:
        draft = request.draft()  # first, since the uploads may take hours
        uploads = {role: upload(self._client, path, notebook) for role, path in request.files.items()}
        submission = draft.model_copy(update={**uploads, "priority": self._priority})
        return self._client.post("submissions", submission, Accepted)

    def status_of(self, accepted: Accepted) -> RunStatus | None:
        if accepted.revision is None:
            accepted = self._client.get(accepted.url, Accepted)
        if accepted.revision is None:
            self._check_not_stuck(f"submission {accepted.submission}")
            return None
        return self.status(RunQuery.of(accepted))

    def pause(self) -> None:
        time.sleep(POLL_SECONDS)

    def resume(self, run: RunQuery) -> RunStatus | None:
        try:
            found = self.status(run)
        except NotFound:
            return None
        is_final = found.refused or (found.state.has_result and not found.reason)
        return found if found.state is State.RUNNING or (is_final and found.is_newest) else None

    def save(self, request: Request, ended: RunStatus, out: Path) -> Result:
        names = self._client.content(RunQuery.of(ended).at(RESULT_FILE))
        write_whole(out / RESULT_FILE, names)
        write_whole(out / REPORT_FILE, self._client.content(RunQuery.of(ended).at(REPORT_FILE)))
        return Result.model_validate_json(names)

    def status(self, run: RunQuery) -> RunStatus:
        return self._client.get(run.at("status"), RunStatus)

    def correct(self, edit: Edit) -> Result:
        revised = self._client.post("corrections", edit, Revised)
        while self.status(RunQuery.of(revised)).state is State.RUNNING:
            self._check_not_stuck(f"correction {revised.correction}")
            self.pause()
        return self._client.get(RunQuery(series=edit.series, episode=edit.episode).at(RESULT_FILE), Result)

    def cancel(self, asked: Cancellation) -> CancellationReport:
        return self._client.post("cancellations", asked, CancellationReport)

    def erase(self, asked: Erasure) -> ErasureReport:
        return self._client.post("erasures", asked, ErasureReport)

    def rename(self, asked: Renaming, tell: Callable[[Renamed], None]) -> RenamingReport:
        report, told = self._client.post("renamings", asked, RenamingReport), set()
        while True:
            for own in report.episodes:
                if own.state is not Change.PENDING and own.episode not in told:
                    told.add(own.episode)
                    tell(own)
            if not report.is_pending:
                return report
            self._check_not_stuck(f"{len(report.episodes) - len(told)} episodes of renaming {asked.id}")
            self.pause()
            query = RenamingQuery(series=asked.series, id=asked.id)
            report = self._client.get(query.at("renamings"), RenamingReport)

    def close(self) -> None:
        self._client.close()

    def _check_not_stuck(self, what: str) -> None:
        since = self._waiting_since.setdefault(what, time.monotonic())
        if time.monotonic() - since > self._client.outage_seconds:
            raise Outage(f"{self.place} still has {what} in its queue")
