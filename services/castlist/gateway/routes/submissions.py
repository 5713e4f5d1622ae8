"""Routes that submit and cancel. A submission is only published: the gateway's worker enters it."""

import asyncio
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Query, Response

from castlist.episodes.cancellation import Cancellation, CancellationReport, cancel
from castlist.episodes.erasure.markers import is_erased
from castlist.gateway.limits import Limits
from castlist.gateway.problems import pending, problems
from castlist.protocol.bodies import Accepted, Submission
from castlist.protocol.queries import RunQuery, SubmissionQuery
from castlist_core.errors import Erased
from castlist_core.events import Event
from castlist_core.keys import EpisodeKeys
from castlist_core.records.runs import Receipt
from castlist_core.store import Store

_POLL_SECONDS = 0.1
_PENDING = pending(Accepted, "Pending: ask `url`")


def submission_routes(store: Store, publish: Callable[[Event], None], limits: Limits) -> APIRouter:
    routes = APIRouter(tags=["submissions"])

    async def receipt_of(asked: SubmissionQuery) -> Receipt | None:
        return await to_thread.run_sync(store.find, EpisodeKeys.of(asked).receipt(asked.submission), Receipt)

    @routes.post("/submissions", responses=_PENDING | problems(408, 413))
    async def submit(submitted: Submission, response: Response) -> Accepted:
        """Name an episode from files in the store. The same inputs again give the same revision."""
        asked = SubmissionQuery(**submitted.model_dump(include={"series", "episode", "submission"}))
        if not (receipt := await receipt_of(asked)):
            if await to_thread.run_sync(is_erased, store, submitted):  # it would never have a receipt
                raise Erased(submitted.episode)
            await to_thread.run_sync(publish, submitted)
        deadline = time.monotonic() + limits.receipt_seconds
        while not receipt and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
            receipt = await receipt_of(asked)
        return _answer(asked, receipt, response)

    @routes.get("/submissions", responses=_PENDING)
    async def find_submission(asked: Annotated[SubmissionQuery, Query()], response: Response) -> Accepted:
        """Say what became of a submission. One that was never made looks the same as one that is pending."""
        return _answer(asked, await receipt_of(asked), response)

    @routes.post("/cancellations", responses=problems(408, 413))
    def make_cancellation(asked: Cancellation) -> CancellationReport:
        """Stop an episode's unfinished run, or all of a series'. Earlier results stand."""
        return cancel(asked, store)

    return routes


def _answer(asked: SubmissionQuery, receipt: Receipt | None, response: Response) -> Accepted:
    if receipt is None:
        response.status_code = HTTPStatus.ACCEPTED
        response.headers["Location"] = url = asked.at("submissions")
        return Accepted(**asked.model_dump(), revision=None, url=url)
    if receipt.revision is None:
        raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, receipt.refusal)
    run = RunQuery(series=asked.series, episode=asked.episode, revision=receipt.revision)
    return Accepted(**asked.model_dump(), revision=receipt.revision, url=run.at("status"))
