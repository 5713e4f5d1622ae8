"""The command that erases."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castlist.cli import options
from castlist.cli.statuses import PARTIAL

if TYPE_CHECKING:
    from castlist.app.erasing import EraseJob

commands = typer.Typer()


@commands.command()
def erase(
    folder: Annotated[Path | None, typer.Argument(help="An output folder, for the episode in it.")] = None,
    # What is erased is never read from the environment, so these are not the shared options.
    series: Annotated[str | None, typer.Option(help="Alone, it erases the whole series.")] = None,
    episode: Annotated[str | None, typer.Option(help="The episode's id.")] = None,
    character: Annotated[str | None, typer.Option(help="Erase only this one, by name or id.")] = None,
    library: options.Library = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
) -> None:
    """Erase an episode, a series or a character for good: from a folder, a library, or Kafka and S3."""
    from castlist.app.erasing import EraseJob
    from castlist.cli.terminal import printable

    if folder and (series, episode) != (None, None):
        raise typer.BadParameter("a folder has its own episode", param_hint="--series, --episode")
    job = (
        EraseJob.of_folder(folder, character)
        if folder
        else EraseJob.of_ids(library, series, episode, character)
    )
    if not yes:
        typer.confirm(printable(f"Erase {_described(job)}? It cannot be undone."), abort=True)
    report = job.run()
    what = f"{', '.join(report.characters)} from " if report.characters else ""
    typer.echo(
        f"Erased {what}{len(report.episodes) - len(report.pending)} of {len(report.episodes)} episodes."
    )
    for name in report.pending:
        typer.echo(f"Waiting for the namer: {printable(name)}")
    if report.pending:
        typer.echo("Repeat the command to see whether it has finished.")
    for key in report.inputs:
        typer.echo(f"Still in the store, and yours to delete: {printable(key)}")
    raise typer.Exit(PARTIAL if report.pending else 0)


def _described(job: "EraseJob") -> str:
    asked = job.erasure
    parts = {"character": asked.character, "episode": asked.episode, "series": asked.series}
    what = " of ".join(f"the {kind} {name!r}" for kind, name in parts.items() if name)
    return f"{what}, in {job.library or 'the deployment'}"
