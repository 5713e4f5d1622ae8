"""`castlist submit`"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.live import Live

from castlist.app.batch.plan import is_batch
from castlist.app.choosing import open_backend
from castlist.app.files import make_folder
from castlist.app.local.workspace import check_vacant
from castlist.app.request import Request
from castlist.cli import batch, options
from castlist.cli.exits import exit_as
from castlist.cli.terminal import show_result, show_status, stages_of
from castlist.episodes.status import RunStatus
from castlist_core.settings import Priority


@options.with_request
def submit(
    request: Request,
    priority: Annotated[
        Priority | None, typer.Option(help="Default: normal for one episode, and backfill for a batch.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Stay until the run ends.")] = False,
    out: Annotated[Path | None, typer.Option(help="Wait, and save the results in this folder.")] = None,
    status: options.StatusFile = None,
    dry_run: options.DryRun = False,
    models: options.Models = None,
    gateway: options.Gateway = None,
) -> None:
    """A video may be given as s3://BUCKET/KEY, if the services are allowed to read that bucket."""
    if dry_run:
        batch.check(request, out, status, models)
    wait = wait or out is not None
    if is_batch(request):
        with open_backend(None, gateway, waiting=True, priority=priority or Priority.BACKFILL) as backend:
            batch.run(request, out, status, lambda _: backend, wait=wait)
    request.draft()  # so that a slip is named before a missing token is
    if out:
        check_vacant(out, request)
        make_folder(out)
    with open_backend(None, gateway, waiting=wait, priority=priority or Priority.NORMAL) as backend:
        with Console(stderr=True).status("Sending the files"):
            accepted = backend.submit(request)
        state = f"revision {accepted.revision}" if accepted.revision else "queued"
        typer.echo(f"Submitted {accepted.episode!r}: {state}")
        if not wait:
            return
        ended = _watched(backend.follow(accepted))
        if out and ended.state.has_result:
            check_vacant(out, request)  # another command may have finished meanwhile
            show_result(backend.save(request, ended, out), out)
        else:
            show_status(ended)
    ended.raise_if_lost()
    exit_as(ended.state)


def _watched(statuses: Iterable[RunStatus]) -> RunStatus:
    """Show each status in place of the one before, and give the last."""
    with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
        for newest in statuses:
            live.update(stages_of(newest), refresh=True)
    return newest
