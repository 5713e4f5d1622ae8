"""`castlist cancel`"""

from typing import Annotated

import typer

from castlist.app.choosing import open_backend
from castlist.app.request import refusing_options
from castlist.cli import options
from castlist.cli.terminal import printable
from castlist.episodes.cancellation import Cancellation
from castlist_core.errors import Conflict


def cancel(
    episode: Annotated[str | None, typer.Argument(help="The episode's id.")] = None,
    series: options.Series = None,
    every: Annotated[bool, typer.Option("--all", help="Every unfinished run of the series.")] = False,
    library: options.StatedLibrary = None,
    gateway: options.Gateway = None,
) -> None:
    if every == (episode is not None) or (every and series is None):
        raise typer.BadParameter("give an episode, or else --series and --all")
    with refusing_options():
        asked = Cancellation(series=series, episode=episode, all=every)
    with open_backend(library, gateway) as backend:
        cancelled = backend.cancel(asked).cancelled
    for name in cancelled:
        typer.echo(f"Cancelled: {printable(name)}")
    if not cancelled and episode:
        raise Conflict(f"too late: the run of {episode!r} has ended, or is being named")
    if not cancelled:
        typer.echo("No run was waiting.")
