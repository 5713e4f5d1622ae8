"""`castlist train-landmarks`"""

from pathlib import Path
from typing import Annotated

import typer

from castlist.cli import options
from castlist.lab.training import run
from castlist_core.settings import FinderKind


def train_landmarks(
    sources: Annotated[
        list[Path], typer.Argument(readable=False, help="Videos, 300-W .pts files, or folders of .pts files.")
    ],
    finder: Annotated[FinderKind, typer.Option(help="That of Everingham et al., or of Marter et al.")],
    out: Annotated[Path, typer.Option(help="The file to write, for --landmarks.")],
    pack: options.ModelPack = None,
    models: options.Models = None,
) -> None:
    accuracy = run.train_landmarks(run.TrainingJob(sources, finder, out, pack, models), typer.echo)
    if accuracy:
        typer.echo(f"Of {accuracy.faces} faces held out, it rejects {accuracy.rejected}.")
    if accuracy and accuracy.rejected < accuracy.faces:
        typer.echo(
            f"Its mean error is {accuracy.error:.3f} of the distance between the outer eye corners; "
            f"the mean shape's is {accuracy.mean_shape_error:.3f}."
        )
    typer.echo(f"The finder is in {out}")
