"""Exit statuses."""

from typing import NoReturn

import typer

FAILED, REFUSED, PARTIAL = 1, 2, 3


def exit_as(status: str) -> NoReturn:
    """By a result's `status`."""
    raise typer.Exit(PARTIAL if status == "partial" else 0)
