"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from castlist.cli import (
    cancelling,
    erasing,
    evaluating,
    exporting,
    naming,
    operating,
    options,
    reviewing,
    submitting,
    training,
)
from castlist.cli import series as series_commands
from castlist.cli.statuses import FAILED, REFUSED
from castlist_core.errors import CastlistError, ModelUnavailable, RefusedInput
from castlist_core.settings import Pack

app = typer.Typer(
    help="Put character names on the faces in TV and film, from subtitles and a script.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(naming.commands)
app.add_typer(reviewing.commands)
app.add_typer(submitting.commands)
app.add_typer(cancelling.commands)
app.add_typer(operating.commands)
app.add_typer(series_commands.commands)
app.add_typer(erasing.commands)
app.add_typer(exporting.commands)
app.add_typer(evaluating.commands)
app.add_typer(training.commands)
models_app = typer.Typer(help="The pretrained models.", no_args_is_help=True)
app.add_typer(models_app, name="models")


@app.command()
def align(
    out: Annotated[Path, typer.Option(help="The JSON file to write.")],
    subtitles: options.Subtitles = None,
    script: options.Script = None,
    video: Annotated[
        Path | None, typer.Option(readable=False, help="To fit the times to its speech.")
    ] = None,
    cast: options.Cast = None,
    language: options.Language = None,
    fps: options.Fps = None,
    models: options.Models = None,
) -> None:
    """Say who speaks when, without looking at a picture."""
    from castlist.app.align import AlignJob, align_files

    text = align_files(AlignJob(out, subtitles, script, cast, video, language, fps, models))
    for note in text.notes:
        typer.echo(note)
    typer.echo(f"{len(text.turns)} turns, {text.alignment.matched:.0%} of words with a speaker: {out}")


@models_app.command()
def pull(
    pack: Annotated[Pack, typer.Option(envvar="CASTLIST_PACK")] = Pack.STANDARD, models: options.Models = None
) -> None:
    """Download a pack's models, for an image or an offline site."""
    from castlist_core.models.folder import ModelFolder

    folder = ModelFolder.at(models)
    folder.pull(pack)
    typer.echo(f"The {pack} pack is in {folder.path}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error has it
    try:
        app()
    except CastlistError as error:
        typer.echo(f"castlist: {error}", err=True)
        sys.exit(REFUSED if isinstance(error, RefusedInput | ModelUnavailable) else FAILED)
