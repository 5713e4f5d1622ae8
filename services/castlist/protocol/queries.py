"""Ids travel in the query string. In a path, clients and proxies would rewrite slashes and dots."""

from urllib.parse import urlencode

from pydantic import Field

from castlist_core.records.base import Asked
from castlist_core.records.runs import Episode, Id

API_PREFIX = "/v1"


class _Query(Asked):
    def at(self, route: str) -> str:
        """The URL, from the gateway's root, that puts this query to a route."""
        return f"{API_PREFIX}/{route}?{urlencode(self.model_dump(exclude_none=True))}"


class EpisodeQuery(Episode, _Query):
    pass


class SubmissionQuery(Episode, _Query):
    submission: Id


class RunQuery(Episode, _Query):
    revision: int | None = Field(default=None, ge=1, le=10**9)

    @classmethod
    def of(cls, answer: Episode) -> "RunQuery":
        """The run that one of the gateway's answers is about."""
        return RunQuery(**answer.model_dump(include={"series", "episode", "revision"}))


class ThumbnailQuery(RunQuery):
    track: str = Field(pattern=r"^[0-9a-z-]{1,64}$")
    """A track's `id`."""


class RenamingQuery(_Query):
    series: Id
    id: Id


class _SeriesQuery(_Query):
    series: Id | None = None
    """Without it, the episodes that are in no series."""
    cursor: str | None = Field(default=None, max_length=256)
    """The `next` of the page before."""


class EpisodesQuery(_SeriesQuery):
    limit: int = Field(default=50, ge=1, le=200)


class AppearancesQuery(_SeriesQuery):
    character: Id
    """A name, in any case, or a character's id."""
    limit: int = Field(default=200, ge=1, le=1000)
