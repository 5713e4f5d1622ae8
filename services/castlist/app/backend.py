"""What a user can ask, of this machine or of a deployment."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path

from castlist.app.files import check_readable
from castlist.app.request import Request, default_episode
from castlist.episodes.cancellation import Cancellation, CancellationReport
from castlist.episodes.corrections.request import Edit
from castlist.episodes.erasure.request import Erasure, ErasureReport
from castlist.episodes.renaming import Renamed, Renaming, RenamingReport
from castlist.episodes.status import RunStatus, State
from castlist.protocol.bodies import Accepted
from castlist.protocol.queries import RunQuery
from castlist_core.results.result import Result
from castlist_core.settings import Pack
from castlist_core.store import Store


class Backend(ABC):
    """Any method may block, and may raise RefusedInput or Outage."""

    place: str
    """Where it works, for a user to read."""

    @property
    @abstractmethod
    def circumstances(self) -> tuple[object, ...]:
        """All that decides a result besides its request."""

    @abstractmethod
    def submit(self, request: Request, notebook: Store | None = None) -> Accepted:
        """Start naming an episode. What is learned of its files may be kept in `notebook`, for next time."""

    @abstractmethod
    def status_of(self, accepted: Accepted) -> RunStatus | None:
        """None while there is nothing to tell. It may raise why the run was lost."""

    @abstractmethod
    def pause(self) -> None:
        """Wait until it is worth asking for a status again."""

    @abstractmethod
    def resume(self, run: RunQuery) -> RunStatus | None:
        """The status of an earlier command's run, or None if submitting it again may achieve more."""

    @abstractmethod
    def save(self, request: Request, ended: RunStatus, out: Path) -> Result:
        """Write `names.json` and `report.html` to a folder."""

    @abstractmethod
    def status(self, run: RunQuery) -> RunStatus: ...

    @abstractmethod
    def correct(self, edit: Edit) -> Result:
        """Raises Conflict if another editor came first."""

    @abstractmethod
    def cancel(self, asked: Cancellation) -> CancellationReport: ...

    @abstractmethod
    def erase(self, asked: Erasure) -> ErasureReport: ...

    @abstractmethod
    def rename(self, asked: Renaming, tell: Callable[[Renamed], None]) -> RenamingReport:
        """`tell` hears of each episode as it is settled, and all are when this returns."""

    @abstractmethod
    def close(self) -> None: ...

    def follow(self, accepted: Accepted) -> Iterator[RunStatus]:
        """The run's status, again and again. The last is that of its end."""
        while not (status := self.status_of(accepted)) or status.state is State.RUNNING:
            if status:
                yield status
            self.pause()
        yield status

    def finish(self, request: Request) -> RunStatus:
        """Submit and wait. Raises RefusedInput or RunFailed unless there is a result."""
        *_, ended = self.follow(self.submit(request))
        ended.raise_if_lost()
        return ended

    def remember(self, name: str, photograph: Path, series: str, pack: Pack | None = None) -> str:
        """A reference photograph becomes an episode of its series, and this gives its id."""
        check_readable(photograph)
        episode = f"photo-{default_episode(photograph)}"
        self.finish(Request(photograph, series=series, episode=episode, portrait_of=name, pack=pack))
        return episode
