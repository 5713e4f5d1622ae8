"""Options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from castlist.app.request import EpisodeOptions, Request, video_at
from castlist_core.settings import Pack


def _option(name: str) -> Any:
    """As an episode's option of that name describes itself."""
    _, about = get_args(EpisodeOptions.__annotations__[name])
    variable = f"CASTLIST_{name.upper()}" if about.variable else None
    metavar = "KEY=VALUE" if name == "meta" else None
    return typer.Option(help=about.text, envvar=variable, metavar=metavar, readable=False)


def with_request(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's first parameter, a Request, into the video and all of an episode's options."""
    source = typer.Argument(help="The episode or film, or a batch: a folder of them, or a CSV manifest.")
    shared = []
    for own in fields(EpisodeOptions):
        kind, default = (
            (list[str] | None, None) if own.name == "meta" else (get_args(own.type)[0], own.default)
        )
        annotation = Annotated[kind, _option(own.name)]  # type: ignore[valid-type]
        shared.append(
            Parameter(own.name, Parameter.POSITIONAL_OR_KEYWORD, default=default, annotation=annotation)
        )

    @functools.wraps(command)
    def called(video: str, **given: Any) -> None:
        chosen = {own.name: given.pop(own.name) for own in shared}
        chosen["meta"] = _parse_meta(chosen["meta"] or [])
        command(Request(video_at(video), **chosen), **given)

    _, *own_parameters = signature(command).parameters.values()
    video = Parameter("video", Parameter.POSITIONAL_OR_KEYWORD, annotation=Annotated[str, source])
    parameters = [video, *shared, *own_parameters]
    vars(called)["__signature__"] = Signature(parameters)
    called.__annotations__ = {own.name: own.annotation for own in parameters}
    return called


def _parse_meta(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise typer.BadParameter(f"{pair!r} is not KEY=VALUE", param_hint="--meta")
    return dict(pair.split("=", 1) for pair in pairs)


Script = Annotated[Path | None, _option("script")]
Subtitles = Annotated[Path | None, _option("subtitles")]
Cast = Annotated[Path | None, _option("cast")]
Language = Annotated[str | None, _option("language")]
Series = Annotated[str | None, _option("series")]
ModelPack = Annotated[Pack | None, _option("pack")]
RequiredSeries = Annotated[str, typer.Option(envvar="CASTLIST_SERIES", help="The series' name.")]
StatusFile = Annotated[
    Path | None, typer.Option(help="For a batch, with a row for each episode. Default: status.csv in --out.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only check the files and align the text.")]
Out = Annotated[Path, typer.Option(help="The folder for the results.")]
Models = Annotated[
    Path | None, typer.Option(envvar="CASTLIST_MODELS", help="A folder of models. Default: the user's cache.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, envvar="CASTLIST_WORKERS", help="Default: one for each usable core.")
]
Library = Annotated[
    Path | None,
    typer.Option(envvar="CASTLIST_LIBRARY", help="A folder that episodes share, with their series' memory."),
]
StatedLibrary = Annotated[Path | None, typer.Option(help="Ask this library, and not the services.")]
Gateway = Annotated[
    str | None,
    typer.Option(help="Default: CASTLIST_GATEWAY, or http://127.0.0.1:8000. The token is CASTLIST_TOKEN."),
]
