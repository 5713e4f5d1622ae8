"""The commands that talk to Kafka and S3 themselves."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from castlist.cli.statuses import FAILED
from castlist_core.settings import Service

if TYPE_CHECKING:
    from castlist.app.cluster.repair import Letter

commands = typer.Typer()
dead_letters = typer.Typer(help="Events that a service gave up on.", no_args_is_help=True)
commands.add_typer(dead_letters, name="dead-letters")


@commands.command()
def serve(service: Annotated[Service, typer.Argument()]) -> None:
    """Run one service on Kafka and S3, as the CASTLIST_* variables describe them."""
    from castlist.app.cluster import serve as serving
    from castlist.app.cluster.deployment import deployment, from_environment
    from castlist.app.cluster.settings import ServiceSettings

    settings = from_environment(ServiceSettings)
    with deployment() as (bus, store):
        serving.serve(service, bus, store, settings)


@commands.command()
def doctor(
    service: Annotated[Service | None, typer.Option(help="Only what this service needs.")] = None,
    request: Annotated[
        bool, typer.Option("--request", help="Instead, print the topics, ACLs and S3 policy for an admin.")
    ] = False,
) -> None:
    """Name each missing topic, permission or model. Exits with 1 if there is any."""
    from castlist.app.cluster.doctor.examination import examine
    from castlist.app.cluster.doctor.request import request_for
    from castlist_core.findings import Severity

    if request:
        typer.echo(request_for(service))
        return
    severitys = []
    for finding in examine(service):
        typer.echo(f"{finding.severity:8} {finding}")
        severitys.append(finding.severity)
    typer.echo(f"\nFaults: {severitys.count(Severity.FAULT)}. Warnings: {severitys.count(Severity.WARNING)}.")
    if Severity.FAULT in severitys:
        typer.echo("With --request, this command prints the topics, ACLs and S3 policy to ask an admin for.")
        raise typer.Exit(FAILED)


@commands.command()
def republish() -> None:
    """Rebuild the names topic from the store."""
    from castlist.app.cluster import repair
    from castlist.app.cluster.deployment import deployment
    from castlist_core.bus.kafka import Needs
    from castlist_core.events import Topic

    with deployment() as (bus, store):
        bus.prepare(Needs(writes=frozenset({Topic.NAMES})))
        typer.echo(f"Episodes published: {repair.republish(bus, store)}")


@dead_letters.command("list")
def list_letters() -> None:
    """Print those that have not been replayed, as JSON lines."""
    from castlist.app.cluster import repair
    from castlist.app.cluster.deployment import deployment

    with deployment() as (bus, _):
        for letter in repair.dead_letters(bus):
            _show(letter)


@dead_letters.command()
def replay(
    discard_unreadable: Annotated[
        bool, typer.Option("--discard-unreadable", help="Drop malformed events, which would only come back.")
    ] = False,
) -> None:
    """Try each again. A partial or failed run is completed as a new revision."""
    from castlist.app.cluster import repair
    from castlist.app.cluster.deployment import deployment

    with deployment() as (bus, store):
        for letter, action in repair.replay_dead_letters(bus, store, discard_unreadable=discard_unreadable):
            _show(letter, action=action)


def _show(letter: "Letter", **more: str) -> None:
    subject = letter.event.subject if letter.event else {}
    dead = letter.dead.model_dump(include={"service", "reason", "source"})
    typer.echo(json.dumps({**dead, **subject, **more}))
