"""Refusing a user's options in the user's own terms."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from castlist_core.errors import RefusedInput


@contextmanager
def refusing_options(prefix: str = "--") -> Iterator[None]:
    """For building a record whose fields are named after the options."""
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        raise RefusedInput(
            f"{prefix}{fault['loc'][0] if fault['loc'] else 'arguments'}", fault["msg"]
        ) from error
