"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import io
import sys

import typer

from castlist.cli import (
    align,
    cancel,
    dead_letters,
    demo,
    doctor,
    erase,
    evaluate,
    export,
    models,
    name,
    remember,
    rename,
    republish,
    review,
    serve,
    status,
    submit,
    train_landmarks,
)
from castlist.cli.exits import FAILED, REFUSED
from castlist_core.errors import CastlistError, ModelUnavailable, RefusedInput

app = typer.Typer(
    help="Put character names on the faces in TV and film, from subtitles and a script.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(name.name, demo.demo, review.review, export.export, align.align),
    *(submit.submit, status.status, cancel.cancel),
    *(rename.rename, remember.remember, erase.erase),
    *(evaluate.evaluate, train_landmarks.train_landmarks),
    *(serve.serve, doctor.doctor, republish.republish),
):
    app.command()(command)
app.add_typer(dead_letters.commands, name="dead-letters")
app.add_typer(models.commands, name="models")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error has it
    try:
        app()
    except CastlistError as error:
        typer.echo(f"castlist: {error}", err=True)
        sys.exit(REFUSED if isinstance(error, RefusedInput | ModelUnavailable) else FAILED)
