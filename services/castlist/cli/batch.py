"""What `name` and `submit` do with a folder or a manifest, and with `--dry-run`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NoReturn

import typer

from castlist.app.backend import Backend
from castlist.app.batch.board import Board, EpisodeState, Status
from castlist.app.batch.items import Item
from castlist.app.batch.plan import is_batch, plan_batch
from castlist.app.batch.runner import LEDGER_FOLDER, BatchRunner, Ledger
from castlist.app.files import make_folder
from castlist.app.request import Request
from castlist.cli.exits import FAILED, PARTIAL, REFUSED
from castlist.cli.terminal import Bars, printable, progress
from castlist_core.errors import RefusedInput

_STATUS_FILE = "status.csv"
_DRY_RUN_FILE = "dry-run.csv"
_STATUS_FILE_HERE = Path("castlist-status.csv")
_MAX_NOTES = 20  # on the terminal, where an archive's stray files would bury everything else
_EXITS = {
    Status.FAILED: FAILED,
    Status.SUPERSEDED: FAILED,
    Status.CANCELLED: FAILED,
    Status.REFUSED: REFUSED,
    Status.PARTIAL: PARTIAL,
}
"""The worst comes first."""


def run(
    given: Request,
    out: Path | None,
    status: Path | None,
    backend_for: Callable[[Bars], Backend],
    library: Path | None = None,
    *,
    wait: bool = True,
) -> NoReturn:
    file = status or (out / _STATUS_FILE if out else _STATUS_FILE_HERE)
    with _shown(given, file, out, library) as (board, bars), closing(backend_for(bars)) as backend:
        make_folder(file.parent / LEDGER_FOLDER)
        runner = BatchRunner(board, Ledger(file.parent / LEDGER_FOLDER), backend, out, bars.describe)
        runner.submit()
        if wait:
            runner.finish()
    _exit_as(board)


def check(given: Request, out: Path | None, status: Path | None, models: Path | None) -> NoReturn:
    from castlist.app.batch.dry_run import Check, check_batch

    if not is_batch(given):
        item = Item(given)
        given.draft()
        typer.echo(_line(item, Check(given, models).state()))
        raise typer.Exit
    with _shown(given, status or (out / _DRY_RUN_FILE if out else None), out) as (board, bars):
        for note in check_batch(board, models):
            bars.say(note)
    _exit_as(board)


@contextmanager
def _shown(
    given: Request, file: Path | None, out: Path | None, library: Path | None = None
) -> Iterator[tuple[Board, Bars]]:
    """A batch's board, with a line on the terminal for each episode that ends."""
    plan = plan_batch(given, left_out=[path for path in (file, out, library) if path])
    if file and file.resolve() == Path(str(given.video)).resolve():
        raise RefusedInput(str(file), "the status would replace the manifest; give another --status")
    if out:
        make_folder(out)
    with progress() as bars:
        for note in plan.notes[:_MAX_NOTES]:
            bars.say(note)
        if more := len(plan.notes[_MAX_NOTES:]):
            bars.say(f"{more} more files were passed over.")

        def tell(item: Item, state: EpisodeState) -> None:
            if state.status is not Status.RUNNING:
                bars.say(_line(item, state))
                bars.end_episode(item.request.series, item.request.episode)

        bars.count(len(plan.items))
        yield Board(plan.items, file, out, tell), bars


def _line(item: Item, state: EpisodeState) -> str:
    request, parts = item.request, [f"{state.status}"]
    if state.status is Status.READY:
        parts += (f"{role} {path}" for role, path in request.files.items() if role != "video")
    if state.matched:
        parts.append(f"{state.matched:.0%} of words with a speaker")
    if state.tracks:
        parts.append(f"{state.named_tracks} of {state.tracks} tracks named")
    said = ", ".join(filter(None, (*parts, state.cause)))
    notes = (*item.notes, *state.notes) if state.status is Status.READY else item.notes
    return printable(" ".join((f"{request.episode or request.video}: {said.rstrip('.')}.", *notes)))


def _exit_as(board: Board) -> NoReturn:
    counts = board.counts
    summary = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    typer.echo(printable(f"{summary}. Status: {board.file}" if board.file else f"{summary}."))
    raise typer.Exit(next((code for status, code in _EXITS.items() if counts[status]), 0))
