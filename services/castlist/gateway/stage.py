"""The gateway's handler."""

from collections.abc import Iterator

from castlist.episodes.admission import Plan, admit
from castlist_core.events import EpisodeSubmitted, RunStarted
from castlist_core.settings import Pack
from castlist_core.store import Store


def start_run(event: EpisodeSubmitted, store: Store, default_pack: Pack, plan: Plan) -> Iterator[RunStarted]:
    """Enter a submission in its episode's log, and start the run.

    A run that is submitted again starts again at the new priority, and finds whatever work is stored.
    """
    run = admit(event, store, default_pack, plan)
    yield RunStarted(run=run.model_copy(update={"priority": event.priority}))
