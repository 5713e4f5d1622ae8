"""Keeping an API to one episode, in a store that may hold many."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from http import HTTPStatus

from fastapi import HTTPException, Request

from castlist_core.records.runs import Episode


def confined_to(episode: Episode) -> Callable[[Request], Awaitable[None]]:
    """A dependency. Every route takes its episode's ids from the query or from a JSON body."""

    async def check(request: Request) -> None:
        asked = [request.query_params] if request.query_params or request.method == "GET" else []
        with suppress(ValueError):  # a route refuses a body that is not JSON
            asked.append(await request.json())
        if not all(map(is_ours, asked)):
            raise HTTPException(HTTPStatus.NOT_FOUND, f"only episode {episode.episode!r} is served here")

    def is_ours(ids: object) -> bool:
        return isinstance(ids, Mapping) and (ids.get("series"), ids.get("episode")) == (
            episode.series,
            episode.episode,
        )

    return check
