"""The commands that talk to the gateway."""

import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castlist.cli import options
from castlist.cli.statuses import exit_as
from castlist_core.settings import Method, Pack, Priority

if TYPE_CHECKING:
    from rich.table import Table

    from castlist.app.remote.client import GatewayClient
    from castlist.app.request import Request
    from castlist.episodes.status import RunStatus

commands = typer.Typer()

_PATIENCE_SECONDS = 15.0
_WAITING_PATIENCE_SECONDS = 600.0  # enough for a gateway to be deployed anew


@commands.command()
def submit(
    video: options.Source,
    subtitles: options.Subtitles = None,
    script: options.Script = None,
    cast: options.Cast = None,
    language: options.Language = None,
    fps: options.Fps = None,
    series: options.Series = None,
    episode: options.Episode = None,
    meta: options.Meta = None,
    pack: Annotated[Pack | None, typer.Option(envvar="CASTLIST_PACK", help="Default: the gateway's.")] = None,
    method: options.NamingMethod = Method.JOINT,
    landmarks: options.Landmarks = None,
    min_confidence: options.MinConfidence = 0,
    priority: Annotated[
        Priority | None, typer.Option(help="Default: normal for one episode, and backfill for a batch.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Stay until the run ends.")] = False,
    out: Annotated[Path | None, typer.Option(help="Wait, and save the results in this folder.")] = None,
    status: options.StatusFile = None,
    dry_run: options.DryRun = False,
    models: options.Models = None,
    gateway: options.Gateway = options.DEFAULT_GATEWAY,
) -> None:
    """Send an episode or a batch to the services. Repeating it uploads nothing and repeats no work.

    A video may be given as s3://BUCKET/KEY, if the services are allowed to read that bucket.
    """
    from castlist.app.batch.plan import is_batch
    from castlist.app.files import make_folder
    from castlist.app.request import Request, video_at
    from castlist.cli import batches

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
    wait = wait or out is not None
    if is_batch(request):
        with gateway_client(gateway, waiting=True) as client:
            batches.submit(request, out, status, client, priority or Priority.BACKFILL, wait=wait)
    request.draft()  # so that a slip is named before a missing token is
    if out:
        make_folder(out)
    with gateway_client(gateway, waiting=wait) as client:
        _submit_one(request, out, client, priority or Priority.NORMAL, wait=wait)


@commands.command()
def status(
    episode: Annotated[str, typer.Argument(help="The episode's id.")],
    series: options.Series = None,
    gateway: options.Gateway = options.DEFAULT_GATEWAY,
) -> None:
    """Show how an episode's newest run is doing."""
    from castlist.app.options import refusing_options
    from castlist.protocol.queries import RunQuery

    with refusing_options():
        run = RunQuery(series=series, episode=episode)
    with gateway_client(gateway, waiting=False) as client:
        found = client.status(run)
    _show(found)
    _exit_as(found)


def gateway_client(gateway: str, *, waiting: bool) -> "closing[GatewayClient]":
    """The token is no option, since other users of a machine can read a command line."""
    from castlist.app.remote.client import GatewayClient

    patience_seconds = _WAITING_PATIENCE_SECONDS if waiting else _PATIENCE_SECONDS
    return closing(GatewayClient(gateway, os.environ.get("CASTLIST_TOKEN", ""), patience_seconds))


def _submit_one(
    request: "Request", out: Path | None, client: "GatewayClient", priority: Priority, *, wait: bool
) -> None:
    from rich.console import Console

    from castlist.cli.terminal import show_result

    with Console(stderr=True).status("Sending the files"):
        accepted = client.send(request, priority)
    fate = f"revision {accepted.revision}" if accepted.revision else "queued"
    typer.echo(f"Submitted {accepted.episode!r}: {fate}")
    if wait:
        ended = _watched(client.follow(accepted))
        if out and ended.state in ("complete", "partial"):
            show_result(client.save(ended, out), out)
        else:
            _show(ended)
        _exit_as(ended)


def _watched(statuses: Iterable["RunStatus"]) -> "RunStatus":
    """Show each status in place of the one before, and give the last."""
    from rich.console import Console
    from rich.live import Live

    with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
        for newest in statuses:
            live.update(_stages(newest), refresh=True)
    return newest


def _stages(run: "RunStatus") -> "Table":
    from rich.table import Table

    table = Table.grid(padding=(0, 2))
    for service, progress in run.progress.items():
        table.add_row(service, f"{progress.done} of {'?' if progress.total is None else progress.total}")
    return table


def _show(run: "RunStatus") -> None:
    from rich.console import Console

    from castlist_core.results.clock import clock

    typer.echo(f"Revision {run.revision} of {run.episode!r}: {run.state}")
    Console().print(_stages(run))
    if run.missing:
        typer.echo("Not analysed: " + ", ".join(f"{clock(s.start)}-{clock(s.end)}" for s in run.missing))
    if run.reason and run.state != "failed":
        typer.echo(f"Reason: {run.reason!r}")


def _exit_as(run: "RunStatus") -> None:
    """With the statuses of `castlist name`."""
    run.raise_if_lost()
    exit_as(run.state)
