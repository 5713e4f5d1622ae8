"""No query parameter takes a list."""

from collections import Counter

from fastapi import Request

from castlist_core.errors import RefusedInput


async def refuse_repeated_parameters(request: Request) -> None:
    """A dependency. FastAPI would keep a parameter's last value, and drop the others."""
    for name, count in Counter(name for name, _ in request.query_params.multi_items()).items():
        if count > 1:
            raise RefusedInput(f"query.{name:.100}", f"it takes one value, and is given {count} times")
