"""`castlist remember`"""

from pathlib import Path
from typing import Annotated

import typer

from castlist.cli import options


def remember(
    name: Annotated[str, typer.Argument(help="The character.")],
    photographs: Annotated[list[Path], typer.Argument(readable=False, help="Each of that one person.")],
    series: options.RequiredSeries,
    library: options.Library = None,
    pack: options.ModelPack = None,
    models: options.Models = None,
    gateway: options.Gateway = None,
) -> None:
    """Add reference photographs to a series' memory."""
    from castlist.app.choosing import open_backend
    from castlist.cli.terminal import printable

    with open_backend(library, gateway, waiting=True, models=models, pack=pack) as backend:
        for photograph in photographs:
            episode = backend.remember(name, photograph, series, pack)
            typer.echo(f"{printable(str(photograph))}: remembered, as episode {printable(episode)}")
