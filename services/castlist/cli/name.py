"""`castlist name`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from castlist.app.batch.items import LIBRARY_FOLDER
from castlist.app.batch.plan import is_batch
from castlist.app.local.backend import LocalBackend, name_locally
from castlist.app.request import Request
from castlist.cli import batch, options
from castlist.cli.exits import exit_as
from castlist.cli.terminal import progress, show_result


@options.with_request
def name(
    request: Request,
    out: Annotated[Path | None, typer.Option(help="The folder for the results. Required.")] = None,
    library: options.Library = None,
    models: options.Models = None,
    workers: options.Workers = None,
    status: options.StatusFile = None,
    dry_run: options.DryRun = False,
) -> None:
    if dry_run:
        batch.check(request, out, status, models)
    if out is None:
        raise typer.BadParameter("give the folder for the results", param_hint="--out")
    if is_batch(request):
        library = library or out / LIBRARY_FOLDER
        backend = partial(
            LocalBackend, library, models=models, pack=request.pack, workers=workers, keeps_scratch=False
        )
        batch.run(request, out, status, lambda bars: backend(observer=bars, waits_for_hub=True), library)
    with progress() as bars:
        result = name_locally(request, out, library, models=models, workers=workers, observer=bars)
    show_result(result, out)
    exit_as(result.status)
