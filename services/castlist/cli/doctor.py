"""`castlist doctor`"""

from typing import Annotated

import typer

from castlist.cli.exits import FAILED


def doctor(
    service: Annotated[str | None, typer.Option(help="Only what this service needs.")] = None,
    request: Annotated[
        bool, typer.Option("--request", help="Instead, print the topics, ACLs and S3 policy for an admin.")
    ] = False,
) -> None:
    """Name each missing topic, permission or model. Exits with 1 if there is any."""
    from castlist.app.cluster.doctor.examination import examine
    from castlist.app.cluster.doctor.request import request_for
    from castlist.pipeline import PIPELINE
    from castlist_core.findings import Severity

    if service:
        PIPELINE.row(service)  # so that a slip is refused, and is no finding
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
