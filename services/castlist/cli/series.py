"""The commands for a whole series."""

from pathlib import Path
from typing import Annotated

import typer

from castlist.cli import options
from castlist.cli.submitting import gateway_client

commands = typer.Typer()

SeriesName = Annotated[str, typer.Option(envvar="CASTLIST_SERIES", help="The series' name.")]


@commands.command()
def rename(series: SeriesName, library: options.Library = None) -> None:
    """Apply today's memory and corrections to a series' episodes, in a library or on Kafka and S3."""
    from castlist.app.revisions import library_or_deployment, rename_series
    from castlist.cli.terminal import printable

    with library_or_deployment(library) as (store, announce):
        for run, outcome in rename_series(store, series, announce):
            typer.echo(f"{printable(run.episode)}: {outcome}")


@commands.command()
def remember(
    name: Annotated[str, typer.Argument(help="The character.")],
    photographs: Annotated[list[Path], typer.Argument(readable=False, help="Each of that one person.")],
    series: SeriesName,
    library: options.Library = None,
    pack: options.ModelPack = None,
    models: options.Models = None,
    gateway: options.Gateway = options.DEFAULT_GATEWAY,
) -> None:
    """Add reference photographs to a series' memory, in a library or else through the gateway."""
    from castlist.app.portraits import remember_locally, remember_remotely
    from castlist.cli.terminal import printable

    for photograph in photographs:
        if library:
            episode = remember_locally(name, photograph, series, library, pack, models)
        else:
            with gateway_client(gateway, waiting=True) as client:
                episode = remember_remotely(name, photograph, series, client, pack)
        typer.echo(f"{printable(str(photograph))}: remembered, as episode {printable(episode)}")
