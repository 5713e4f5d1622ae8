"""`castlist models`"""

from typing import Annotated

import typer

from castlist.cli import options
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import Pack

models = typer.Typer(no_args_is_help=True)


@models.command("pull")
def pull(
    pack: Annotated[Pack, typer.Option(envvar="CASTLIST_PACK")] = Pack.STANDARD, models: options.Models = None
) -> None:
    """Download a pack's models, for an image or an offline site."""
    folder = ModelFolder.at(models)
    folder.pull(pack)
    typer.echo(f"The {pack} pack is in {folder.path}")
