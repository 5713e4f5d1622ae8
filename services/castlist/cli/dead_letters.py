"""`castlist dead-letters`"""

import json
from typing import Annotated

import typer

from castlist.app.cluster import repair
from castlist.app.cluster.deployment import deployment
from castlist.app.cluster.repair import Letter

dead_letters = typer.Typer(no_args_is_help=True)


@dead_letters.command("list")
def list_letters() -> None:
    """Print those that have not been replayed, as JSON lines."""
    with deployment() as (bus, store):
        for letter in repair.dead_letters(bus, store):
            _show(letter)


@dead_letters.command("replay")
def replay(
    discard_unreadable: Annotated[
        bool, typer.Option("--discard-unreadable", help="Drop malformed events, which would only come back.")
    ] = False,
) -> None:
    """Try each again. A partial or failed run is completed as a new revision."""
    with deployment() as (bus, store):
        for letter, action in repair.replay_dead_letters(bus, store, discard_unreadable=discard_unreadable):
            _show(letter, action=action)


def _show(letter: Letter, **more: str) -> None:
    subject = letter.event.subject if letter.event else {}
    dead = letter.dead.model_dump(include={"service", "reason", "source"})
    typer.echo(json.dumps({**dead, **subject, **more}))
