"""Reference photographs. Each is an episode of its series, and is erased like one."""

from pathlib import Path
from typing import TYPE_CHECKING

from castlist.app.files import check_readable
from castlist.app.job import Job, run_job
from castlist.app.options import refusing_options
from castlist.app.request import default_episode
from castlist.protocol.bodies import Submission
from castlist_core.settings import Pack

if TYPE_CHECKING:
    from castlist.app.remote.client import GatewayClient


def remember_locally(
    name: str, photograph: Path, series: str, library: Path, pack: Pack | None, models: Path | None
) -> str:
    """Gives the episode's id."""
    episode = _episode_id(photograph)
    job = Job(
        photograph,
        library,
        series=series,
        library=library,
        episode=episode,
        portrait_of=name,
        pack=pack,
        models=models,
        workers=1,
    )
    run_job(job)
    return episode


def remember_remotely(
    name: str, photograph: Path, series: str, client: "GatewayClient", pack: Pack | None
) -> str:
    episode, upload = _episode_id(photograph), client.upload(photograph)
    with refusing_options():
        submission = Submission(series=series, episode=episode, video=upload, portrait_of=name, pack=pack)
    *_, ended = client.follow(client.submit(submission))
    ended.raise_if_lost()
    return episode


def _episode_id(photograph: Path) -> str:
    check_readable(photograph)
    return f"photo-{default_episode(photograph)}"
