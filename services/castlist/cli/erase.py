"""`castlist erase`"""

import base64
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from castlist.app.choosing import open_backend
from castlist.app.files import write_whole
from castlist.app.local.workspace import episode_in, store_folder
from castlist.app.request import refusing_options
from castlist.cli import options
from castlist.cli.exits import PARTIAL
from castlist.cli.terminal import printable
from castlist.episodes.erasure.request import Erasure, ErasureReport, Scope
from castlist_core.errors import RefusedInput
from castlist_core.records.erasures import Removal

_SHEET = "faces-to-erase.jpg"


def erase(
    folder: Annotated[Path | None, typer.Argument(help="An output folder, for the episode in it.")] = None,
    # What is erased is never read from the environment, so these are not the shared options.
    series: Annotated[str | None, typer.Option(help="Alone, it erases the whole series.")] = None,
    episode: Annotated[str | None, typer.Option(help="The episode's id.")] = None,
    character: Annotated[str | None, typer.Option(help="Erase only this one, by name or id.")] = None,
    library: options.Library = None,
    gateway: options.Gateway = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help=f"Only show what would go, and write the faces to {_SHEET}.")
    ] = False,
) -> None:
    if folder:
        if (series, episode) != (None, None):
            raise typer.BadParameter("a folder has its own episode", param_hint="--series, --episode")
        folder = folder.parent if folder.is_file() else folder
        shown, library = episode_in(folder), store_folder(folder)
        series, episode = shown.series, None if character is not None and shown.series else shown.episode
    asked = _erasure(series, episode, character)
    with open_backend(library, gateway, folders=[folder] if folder else []) as backend:
        trial = asked.model_copy(update={"dry_run": True})
        if dry_run:
            _show_preview(backend.erase(trial), Path(_SHEET))
            typer.echo("Nothing was erased.")
            return
        if not yes:
            with tempfile.TemporaryDirectory() as scratch:
                _show_preview(backend.erase(trial), Path(scratch, _SHEET))
                question = f"Erase {_described(asked)}, in {backend.place}? It cannot be undone."
                typer.confirm(printable(question), abort=True)
        report = backend.erase(asked)
    _show_outcome(report)
    for name in report.pending:
        typer.echo(f"Waiting for the namer: {printable(name)}")
    if report.pending:
        typer.echo("Repeat the command to see whether it has finished.")
    for key in report.inputs:
        typer.echo(f"Still in the store, and yours to delete: {printable(key)}")
    raise typer.Exit(PARTIAL if report.pending else 0)


def _show_preview(report: ErasureReport, sheet: Path) -> None:
    if report.removed:
        typer.echo(f"This removes tracks from {len(report.removed)} of {len(report.episodes)} episodes:")
        _show_removals(report.removed)
    else:
        typer.echo("This removes no face: no result shows one.")
    if report.sheet:
        write_whole(sheet, base64.b64decode(report.sheet))
        typer.echo(f"See the faces in {printable(str(sheet))}")


def _show_outcome(report: ErasureReport) -> None:
    who, total = ", ".join(report.characters), len(report.episodes)
    if report.removed is None:
        typer.echo(f"Erased {who and f'{who} from '}{total - len(report.pending)} of {total} episodes.")
    elif report.removed:
        done = [own for own in report.removed if own.episode not in report.pending]
        typer.echo(f"Erased {who} from {len(done)} of {total} episodes.")
        _show_removals(done)
    else:
        typer.echo(f"No face was removed: no result shows {who}. Only the name is erased.")


def _show_removals(removals: Sequence[Removal]) -> None:
    for own in removals:
        counts = f"{own.tracks} tracks ({own.unnamed} unnamed), {own.seconds:.1f} s"
        typer.echo(f"  {printable(own.episode)}: {counts}")


def _erasure(series: str | None, episode: str | None, character: str | None) -> Erasure:
    """An empty option is refused, never taken as absent: it is most likely a shell's unset variable."""
    if series is None and episode is None:
        raise RefusedInput("erase", "give an output folder, --series or --episode")
    if None not in (series, episode, character):
        raise RefusedInput("--episode", "leave it out: a character is erased from a whole series")
    scope = Scope.CHARACTER if character is not None else Scope.SERIES if episode is None else Scope.EPISODE
    with refusing_options():
        return Erasure(scope=scope, series=series, episode=episode, character=character)


def _described(asked: Erasure) -> str:
    parts = {"character": asked.character, "episode": asked.episode, "series": asked.series}
    return " of ".join(f"the {kind} {name!r}" for kind, name in parts.items() if name)
