"""`castlist status`"""

from typing import Annotated

import typer

from castlist.app.choosing import open_backend
from castlist.app.request import refusing_options
from castlist.cli import options
from castlist.cli.exits import exit_as
from castlist.cli.terminal import show_status
from castlist.protocol.queries import RunQuery


def status(
    episode: Annotated[str, typer.Argument(help="The episode's id.")],
    series: options.Series = None,
    library: options.StatedLibrary = None,
    gateway: options.Gateway = None,
) -> None:
    with refusing_options():
        run = RunQuery(series=series, episode=episode)
    with open_backend(library, gateway) as backend:
        found = backend.status(run)
    show_status(found)
    found.raise_if_lost()
    exit_as(found.state)
