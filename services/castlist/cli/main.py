"""The commands. Only the module of the one that is asked for is imported, so that `--help` is quick."""

import inspect
import io
import pkgutil
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from castlist.cli.exits import FAILED, REFUSED
from castlist_core.errors import CastlistError, ModelUnavailable, RefusedInput

_SUMMARIES = {
    "name": "Name the faces in a video or a batch, and write names.json and report.html. It resumes.",
    "demo": "Generate a short sample episode, and name it.",
    "review": "Check and correct a result in the browser. names.json and report.html follow each correction.",
    "export": "Write a result as a table, subtitles, an editing tool's markers, or a video with names on.",
    "align": "Say who speaks when, without looking at a picture.",
    "submit": "Send an episode or a batch to the services. Repeating it uploads nothing and repeats no work.",
    "status": "Show how an episode's newest run is doing.",
    "cancel": "Stop an episode's unfinished run. Its earlier result stands.",
    "rename": "Apply today's memory and corrections to a series' episodes.",
    "remember": "Add reference photographs to a series' memory.",
    "erase": "Erase an episode, a series or a character for good.",
    "evaluate": "Measure results against the truth, and plot their precision against recall.",
    "train-landmarks": "Train one of the papers' landmark finders.",
    "serve": "Run one service on Kafka and S3, as the CASTLIST_* variables describe them.",
    "doctor": "Name each missing topic, permission or model. Exits with 1 if there is any.",
    "republish": "Rebuild the names topic from the store.",
    "dead-letters": "Events that a service gave up on.",
    "models": "The pretrained models.",
}
"""Each command is a function or a group, in the module of its own name."""


class _LazyGroup(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if summary := _SUMMARIES.get(args[0]):
            name = args[0].replace("-", "_")
            command = pkgutil.resolve_name(f"castlist.cli.{name}:{name}")
            loaded = typer.Typer(rich_markup_mode=None)
            if isinstance(command, typer.Typer):
                loaded.add_typer(command, name=args[0], help=summary)
            else:
                loaded.command(args[0], help=f"{summary}\n\n{inspect.getdoc(command) or ''}")(command)
            self.commands.update(typer.main.get_group(loaded).commands)
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_LazyGroup,
    help="Put character names on the faces in TV and film, from subtitles and a script.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for listed, summary in _SUMMARIES.items():
    app.command(listed, help=summary)(lambda: None)  # it stands in until the command is asked for


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error has it
    try:
        app()
    except (CastlistError, OSError) as error:  # a disk may fill at any write
        typer.echo(f"castlist: {error}", err=True)
        sys.exit(REFUSED if isinstance(error, RefusedInput | ModelUnavailable) else FAILED)
