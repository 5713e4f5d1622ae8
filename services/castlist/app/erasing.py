"""Erasing from an output folder, a library or a deployment."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from castlist.app.local.workspace import (
    RESULT_FILE,
    STORE_FOLDER,
    Workspace,
    episode_in,
    remove_results,
    store_folder,
)
from castlist.app.options import refusing_options
from castlist.app.revisions import library_or_deployment
from castlist.episodes.erasure.markers import is_erased
from castlist.episodes.erasure.request import Erasure, ErasureReport, Scope, erase
from castlist_core.errors import RefusedInput
from castlist_core.events import EpisodeRevised
from castlist_core.keys import EpisodeKeys
from castlist_core.records.runs import Episode
from castlist_core.store import Store

_DRAFTS = "drafts/"  # where a folder's store keeps what a killed process was writing


@dataclass(frozen=True)
class EraseJob:
    erasure: Erasure
    library: Path | None
    """The store's folder. None for the deployment that the environment describes."""
    out: Path | None = None
    """An output folder that may show one of the episodes. A library lists its own."""

    @classmethod
    def of_folder(cls, out: Path, character: str | None) -> Self:
        """The episode that an output folder shows, or one of its characters throughout its series."""
        out = out.parent if out.is_file() else out
        shown = episode_in(out)
        episode = None if character is not None and shown.series else shown.episode
        return cls(_erasure(shown.series, episode, character), store_folder(out), out)

    @classmethod
    def of_ids(
        cls, library: Path | None, series: str | None, episode: str | None, character: str | None
    ) -> Self:
        out = library.resolve().parent if library and library.resolve().name == STORE_FOLDER else None
        return cls(_erasure(series, episode, character), library, out)

    def run(self) -> ErasureReport:
        with library_or_deployment(self.library) as (store, announce):

            def announce_here(event: EpisodeRevised) -> None:
                if not is_erased(store, event.run):  # a folder has no subscribers to tell
                    announce(event)

            report = erase(self.erasure, store, announce_here if self.library else announce)
            if self.library:
                store.delete(store.keys(_DRAFTS))
                for name in report.episodes:
                    self._follow(store, Episode(series=self.erasure.series, episode=name))
            return report

    def _follow(self, store: Store, episode: Episode) -> None:
        """Output folders hold names and thumbnails too."""
        shown = {workspace.out for workspace in Workspace.all_in(store, episode)}
        if self.out and (self.out / RESULT_FILE).exists() and episode_in(self.out).path == episode.path:
            shown.add(self.out.resolve())
        if not is_erased(store, episode):
            for out in shown:
                Workspace(out, store, episode).refresh()
            return
        for out in shown:
            remove_results(out)
        store.delete(store.keys(EpisodeKeys.of(episode).folders))


def _erasure(series: str | None, episode: str | None, character: str | None) -> Erasure:
    """An empty option is refused, never taken as absent: it is most likely a shell's unset variable."""
    if series is None and episode is None:
        raise RefusedInput("erase", "give an output folder, --series or --episode")
    if None not in (series, episode, character):
        raise RefusedInput("--episode", "leave it out: a character is erased from a whole series")
    scope = Scope.CHARACTER if character is not None else Scope.SERIES if episode is None else Scope.EPISODE
    with refusing_options():
        return Erasure(scope=scope, series=series, episode=episode, character=character)
