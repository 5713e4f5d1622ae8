"""The commands that talk to the gateway."""

import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castlist.cli import options
from castlist.cli.statuses import exit_as
from castlist_core.settings import Method, Pack

if TYPE_CHECKING:
    from rich.table import Table

    from castlist.app.client import GatewayClient
    from castlist.gateway.status import RunStatus
    from castlist_core.events import Upload

commands = typer.Typer()

_PATIENCE_SECONDS = 15.0
_WAITING_PATIENCE_SECONDS = 600.0  # enough for a gateway to be deployed anew


@commands.command()
def submit(
    video: Annotated[Path, typer.Argument(readable=False, help="The episode or film.")],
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
    wait: Annotated[bool, typer.Option("--wait", help="Stay until the run ends.")] = False,
    out: Annotated[Path | None, typer.Option(help="Wait, and save the results in this folder.")] = None,
    gateway: options.Gateway = options.DEFAULT_GATEWAY,
) -> None:
    """Send an episode to the services. Repeating it uploads nothing and repeats no work."""
    from castlist.app.files import check_readable, make_folder, name_of
    from castlist.app.local import default_episode
    from castlist.app.options import refusing_options
    from castlist.gateway.bodies import Submission
    from castlist_core.events import Upload

    given = {"video": video, "subtitles": subtitles, "script": script, "cast": cast, "landmarks": landmarks}
    files = {role: path for role, path in given.items() if path}
    for path in files.values():
        check_readable(path)
    if out:
        make_folder(out)
    # Checked before the uploads, which may take hours.
    with refusing_options():
        draft = Submission(
            series=series,
            episode=episode or default_episode(video),
            video=Upload(key="", name=name_of(video)),
            language=language,
            fps=fps,
            pack=pack,
            method=method,
            min_confidence=min_confidence,
            meta=options.parse_meta(meta),
        )
    with gateway_client(gateway, waiting=bool(wait or out)) as client:
        uploads = {role: _uploaded(client, role, path) for role, path in files.items()}
        accepted = client.submit(draft.model_copy(update=uploads))
        fate = f"revision {accepted.revision}" if accepted.revision else "queued"
        typer.echo(f"Submitted {accepted.episode!r}: {fate}")
        if wait or out:
            ended = _watched(client.follow(accepted))
            if out and ended.state in ("complete", "partial"):
                _save(client, ended, out)
            else:
                _show(ended)
            _exit_as(ended)


@commands.command()
def status(
    episode: Annotated[str, typer.Argument(help="The episode's id.")],
    series: options.Series = None,
    gateway: options.Gateway = options.DEFAULT_GATEWAY,
) -> None:
    """Show how an episode's newest run is doing."""
    from castlist.app.options import refusing_options
    from castlist.gateway.queries import RunQuery

    with refusing_options():
        run = RunQuery(series=series, episode=episode)
    with gateway_client(gateway, waiting=False) as client:
        found = client.status(run)
    _show(found)
    _exit_as(found)


def gateway_client(gateway: str, *, waiting: bool) -> "closing[GatewayClient]":
    """The token is no option, since other users of a machine can read a command line."""
    from castlist.app.client import GatewayClient

    patience_seconds = _WAITING_PATIENCE_SECONDS if waiting else _PATIENCE_SECONDS
    return closing(GatewayClient(gateway, os.environ.get("CASTLIST_TOKEN", ""), patience_seconds))


def _uploaded(client: "GatewayClient", role: str, path: Path) -> "Upload":
    from rich.console import Console

    with Console(stderr=True).status(f"Sending the {role}"):
        return client.upload(path)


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


def _save(client: "GatewayClient", ended: "RunStatus", out: Path) -> None:
    from castlist.app.files import write_whole
    from castlist.app.workspace import REPORT_FILE, RESULT_FILE
    from castlist.cli.terminal import show_result
    from castlist.gateway.queries import RunQuery
    from castlist_core.results.result import Result

    run = RunQuery(series=ended.series, episode=ended.episode, revision=ended.revision)
    names = client.names(run)
    write_whole(out / RESULT_FILE, names)
    write_whole(out / REPORT_FILE, client.report(run))
    show_result(Result.model_validate_json(names), out)


def _exit_as(run: "RunStatus") -> None:
    """With the statuses of `castlist name`."""
    run.raise_if_lost()
    exit_as(run.state)
