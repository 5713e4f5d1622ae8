"""The route by which editors correct a result."""

import asyncio
import time
from collections.abc import Callable
from http import HTTPStatus

from anyio import to_thread
from fastapi import APIRouter, Response

from castlist.episodes.corrections.entry import correct
from castlist.episodes.corrections.request import Edit
from castlist.episodes.log import newest_named
from castlist.gateway.limits import Limits
from castlist.gateway.problems import pending, problems
from castlist.protocol.bodies import Revised
from castlist.protocol.queries import RunQuery
from castlist_core.events import EpisodeRevised, Event
from castlist_core.keys import EpisodeKeys, RunKeys
from castlist_core.records.runs import Run
from castlist_core.store import Store

_POLL_SECONDS = 0.05


def correction_routes(store: Store, publish: Callable[[Event], None], limits: Limits) -> APIRouter:
    routes = APIRouter(tags=["corrections"])
    waiting = pending(Revised, "Entered, but not yet named: ask `url`")

    def is_published(run: Run) -> bool:
        named = newest_named(store, EpisodeKeys.of(run))
        return named is not None and named.revision >= run.revision and store.has(RunKeys.of(named).published)

    @routes.post("/corrections", responses=waiting | problems(408, 409, 413))
    async def make_correction(edit: Edit, response: Response) -> Revised:
        """Correct a result, or undo a correction. The answer waits for the new revision to be published."""
        run = await to_thread.run_sync(correct, edit, store)
        await to_thread.run_sync(publish, EpisodeRevised(run=run))
        deadline = time.monotonic() + limits.receipt_seconds
        while not await to_thread.run_sync(is_published, run):
            if time.monotonic() > deadline:
                response.status_code = HTTPStatus.ACCEPTED
                break
            await asyncio.sleep(_POLL_SECONDS)
        query = RunQuery(series=run.series, episode=run.episode, revision=run.revision)
        return Revised(**dict(query), correction=edit.correction or edit.id, url=query.at("status"))

    return routes
