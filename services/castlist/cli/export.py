"""`castlist export`"""

import signal
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from castlist.app.exporting import export_file, format_of, read_result
from castlist.output.exports import ExportFormat
from castlist.output.exports.text import export as export_text


def export(
    result: Annotated[Path, typer.Argument(readable=False, help="An output folder, or a names.json.")],
    kind: Annotated[
        ExportFormat | None,
        typer.Option("--format", case_sensitive=False, help="By default, the suffix of --out."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(readable=False, help="The file to write. By default, standard output.")
    ] = None,
    video: Annotated[
        Path | None, typer.Option(readable=False, help="For an MP4, if the video is not where it was named.")
    ] = None,
) -> None:
    if out is None:
        if kind is None:
            raise typer.BadParameter("give --format, or --out with a format's suffix")
        if kind is ExportFormat.MP4:
            raise typer.BadParameter("an MP4 needs --out")
        typer.echo(export_text(read_result(result), kind), nl=False)
    elif (kind := kind or format_of(out)) is ExportFormat.MP4:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the draft is deleted
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("Drawing the names", total=1)
            export_file(result, kind, out, video, lambda share: bar.update(task, completed=share))
    else:
        export_file(result, kind, out)
