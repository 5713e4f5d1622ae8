"""`castlist rename`"""

import typer

from castlist.app.choosing import open_backend
from castlist.app.request import refusing_options
from castlist.cli import options
from castlist.cli.terminal import printable
from castlist.episodes.renaming import Change, Renamed, Renaming


def rename(
    series: options.RequiredSeries, library: options.Library = None, gateway: options.Gateway = None
) -> None:
    with refusing_options():
        asked = Renaming(series=series)
    with open_backend(library, gateway, waiting=True) as backend:
        backend.rename(asked, _show)


def _show(renamed: Renamed) -> None:
    outcome = f"revision {renamed.revision}" if renamed.state is Change.REVISED else renamed.state
    typer.echo(f"{printable(renamed.episode)}: {outcome.replace('-', ' ')}")
