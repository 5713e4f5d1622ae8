"""`castlist rename`"""

from typing import TYPE_CHECKING

import typer

from castlist.cli import options

if TYPE_CHECKING:
    from castlist.episodes.renaming import Renamed


def rename(
    series: options.RequiredSeries, library: options.Library = None, gateway: options.Gateway = None
) -> None:
    """Apply today's memory and corrections to a series' episodes."""
    from castlist.app.choosing import open_backend
    from castlist.app.request import refusing_options
    from castlist.episodes.renaming import Renaming

    with refusing_options():
        asked = Renaming(series=series)
    with open_backend(library, gateway, waiting=True) as backend:
        backend.rename(asked, _show)


def _show(renamed: "Renamed") -> None:
    from castlist.cli.terminal import printable

    outcome = (
        f"revision {renamed.revision}" if renamed.state == "revised" else renamed.state.replace("-", " ")
    )
    typer.echo(f"{printable(renamed.episode)}: {outcome}")
