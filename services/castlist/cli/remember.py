"""`castlist remember`"""

from pathlib import Path
from typing import Annotated

import typer

from castlist.app.choosing import open_backend
from castlist.cli import options
from castlist.cli.terminal import printable


def remember(
    name: Annotated[str, typer.Argument(help="The character.")],
    photographs: Annotated[list[Path], typer.Argument(readable=False, help="Each of that one person.")],
    series: options.RequiredSeries,
    library: options.Library = None,
    pack: options.ModelPack = None,
    models: options.Models = None,
    gateway: options.Gateway = None,
) -> None:
    with open_backend(library, gateway, waiting=True, creates=True, models=models, pack=pack) as backend:
        for photograph in photographs:
            episode = backend.remember(name, photograph, series, pack)
            typer.echo(f"{printable(str(photograph))}: remembered, as episode {printable(episode)}")
