"""The commands for a whole series."""

from typing import Annotated

import typer

from castlist.cli import options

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
