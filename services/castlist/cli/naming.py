"""The commands that name faces on this machine."""

from pathlib import Path
from typing import Annotated

import typer

from castlist.cli import options
from castlist.cli.statuses import exit_as
from castlist_core.settings import Method

commands = typer.Typer()


@commands.command()
def name(
    video: options.Source,
    out: Annotated[Path | None, typer.Option(help="The folder for the results. Required.")] = None,
    script: options.Script = None,
    subtitles: options.Subtitles = None,
    cast: options.Cast = None,
    language: options.Language = None,
    fps: options.Fps = None,
    method: options.NamingMethod = Method.JOINT,
    landmarks: options.Landmarks = None,
    min_confidence: options.MinConfidence = 0,
    pack: options.ModelPack = None,
    models: options.Models = None,
    workers: options.Workers = None,
    series: options.Series = None,
    library: options.Library = None,
    episode: options.Episode = None,
    meta: options.Meta = None,
    status: options.StatusFile = None,
    dry_run: options.DryRun = False,
) -> None:
    """Name the faces in a video or a batch, and write names.json and report.html. It resumes."""
    from castlist.app.batch.plan import is_batch
    from castlist.app.job import Job, name_locally
    from castlist.app.request import Request, video_at
    from castlist.cli import batches
    from castlist.cli.terminal import progress, show_result

    request = Request(
        video_at(video),
        subtitles=subtitles,
        script=script,
        cast=cast,
        language=language,
        fps=fps,
        series=series,
        episode=episode,
        meta=options.parse_meta(meta),
        pack=pack,
        method=method,
        landmarks=landmarks,
        min_confidence=min_confidence,
    )
    if dry_run:
        batches.check(request, out, status, models)
    if out is None:
        raise typer.BadParameter("give the folder for the results", param_hint="--out")
    if is_batch(request):
        batches.name(request, out, status, library, models, workers)
    with progress() as observer:
        result = name_locally(Job.of(request, out, library, models, workers), observer)
    show_result(result, out)
    exit_as(result.status)


@commands.command()
def demo(
    out: options.Out = Path("castlist-demo"),
    pack: options.ModelPack = None,
    models: options.Models = None,
    workers: options.Workers = None,
) -> None:
    """Generate a short sample episode, and name it."""
    from castlist.cli.terminal import progress, show_result
    from castlist.demo.run import name_sample

    with progress() as observer:
        result = name_sample(out, pack, models, workers, observer)
    show_result(result, out)
    exit_as(result.status)
