"""`castlist align`"""

from pathlib import Path
from typing import Annotated

import typer

from castlist.app.align import align_files
from castlist.app.request import EpisodeOptions
from castlist.cli import options


def align(
    out: Annotated[Path, typer.Option(help="The JSON file to write.")],
    subtitles: options.Subtitles = None,
    script: options.Script = None,
    video: Annotated[
        Path | None, typer.Option(readable=False, help="To fit the times to its speech.")
    ] = None,
    cast: options.Cast = None,
    language: options.Language = None,
    fps: Annotated[
        float | None, typer.Option(min=1, max=1000, help="For subtitles that count frames.")
    ] = None,
    models: options.Models = None,
) -> None:
    chosen = EpisodeOptions(subtitles=subtitles, script=script, cast=cast, language=language, fps=fps)
    text = align_files(chosen, video, models, out)
    for note in text.notes:
        typer.echo(note)
    typer.echo(f"{len(text.turns)} turns, {text.alignment.matched:.0%} of words with a speaker: {out}")
