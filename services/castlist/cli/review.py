"""`castlist review`"""

import signal
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from castlist.app.local.review import reviewing
from castlist.app.local.workspace import Workspace
from castlist.app.signals import SIGNAL_CHECK_SECONDS


def review(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", readable=False, help="What `castlist name` wrote.")
    ],
    video: Annotated[
        Path | None,
        typer.Option(readable=False, help="The video, if it has moved, or a copy that browsers play."),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, show_default=False, help="Default: any free one.")
    ] = 0,
    opens: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
) -> None:
    stopped = threading.Event()
    with reviewing(Workspace.open(folder, video), port) as address:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopped.set())
        typer.echo(f"Review: {address}\nEach correction is saved at once. Press Ctrl+C to stop.")
        if opens:
            webbrowser.open(address)
        while not stopped.wait(SIGNAL_CHECK_SECONDS):
            pass
