"""`castlist doctor`"""

from collections import Counter
from typing import Annotated

import typer

from castlist.app.cluster.doctor.examination import examine
from castlist.app.cluster.doctor.request import request_for
from castlist.cli.exits import FAILED
from castlist.pipeline import PIPELINE
from castlist_core.findings import Severity


def doctor(
    service: Annotated[str | None, typer.Option(help="Only what this service needs.")] = None,
    request: Annotated[
        bool, typer.Option("--request", help="Instead, print the topics, ACLs and S3 policy for an admin.")
    ] = False,
) -> None:
    if service:
        PIPELINE.row(service)  # so that a slip is refused, and is no finding
    if request:
        typer.echo(request_for(service))
        return
    counts: Counter[Severity] = Counter()
    for finding in examine(service):
        typer.echo(f"{finding.severity:8} {finding}")
        counts[finding.severity] += 1
    typer.echo(f"\nFaults: {counts[Severity.FAULT]}. Warnings: {counts[Severity.WARNING]}.")
    if counts[Severity.FAULT]:
        typer.echo("With --request, this command prints the topics, ACLs and S3 policy to ask an admin for.")
        raise typer.Exit(FAILED)
