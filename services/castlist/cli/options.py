"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from castlist_core.settings import Method, Pack

Source = Annotated[
    str, typer.Argument(help="The episode or film, or a batch: a folder of them, or a CSV manifest.")
]
StatusFile = Annotated[
    Path | None, typer.Option(help="For a batch, with a row for each episode. Default: status.csv in --out.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only check the files and align the text.")]
Out = Annotated[Path, typer.Option(help="The folder for the results.")]
Script = Annotated[
    Path | None, typer.Option(readable=False, help="Who says what: a transcript or screenplay.")
]
Subtitles = Annotated[Path | None, typer.Option(readable=False, help="What is said, and when.")]
Cast = Annotated[Path | None, typer.Option(readable=False, help="A table of names, aliases, actors and ids.")]
Language = Annotated[
    str | None,
    typer.Option(envvar="CASTLIST_LANGUAGE", help="Of the video's sound and subtitle tracks to use."),
]
Fps = Annotated[float | None, typer.Option(min=1, max=1000, help="For subtitles that count frames.")]
ModelPack = Annotated[
    Pack | None,
    typer.Option(
        envvar="CASTLIST_PACK", help="Default: standard, or basic if the model hub cannot be reached."
    ),
]
NamingMethod = Annotated[Method, typer.Option(envvar="CASTLIST_METHOD", help="castlist's own, or a paper's.")]
Landmarks = Annotated[
    Path | None, typer.Option(readable=False, help="A file of train-landmarks, for the papers' methods.")
]
MinConfidence = Annotated[float, typer.Option(min=0, max=1, help="Withhold a name that has less.")]
Models = Annotated[
    Path | None, typer.Option(envvar="CASTLIST_MODELS", help="A folder of models. Default: the user's cache.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, envvar="CASTLIST_WORKERS", help="Default: one for each core.")
]
Series = Annotated[str | None, typer.Option(envvar="CASTLIST_SERIES", help="The series' name.")]
Library = Annotated[
    Path | None,
    typer.Option(envvar="CASTLIST_LIBRARY", help="A folder that episodes share, with their series' memory."),
]
Episode = Annotated[
    str | None, typer.Option(help="Your own id. Default: the video's name and a fingerprint.")
]
Meta = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="Comes back in the result. Repeatable.")
]
Gateway = Annotated[
    str, typer.Option(envvar="CASTLIST_GATEWAY", help="Its URL. The token comes from CASTLIST_TOKEN.")
]
DEFAULT_GATEWAY = "http://127.0.0.1:8000"


def parse_meta(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise typer.BadParameter(f"{pair!r} is not KEY=VALUE", param_hint="--meta")
    return dict(pair.split("=", 1) for pair in pairs or ())
