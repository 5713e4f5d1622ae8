"""The gateway's handler."""

from collections.abc import Iterator

from castlist.episodes.admission import Plan, admit
from castlist_core.errors import RefusedInput
from castlist_core.events import EpisodeSubmitted, RunStarted
from castlist_core.models.folder import ModelFolder
from castlist_core.records.runs import Inputs
from castlist_core.settings import Pack
from castlist_core.store import Store


def start_run(
    event: EpisodeSubmitted, store: Store, default_pack: Pack, plan: Plan, models: ModelFolder
) -> Iterator[RunStarted]:
    """Enter a submission in its episode's log, and start the run.

    A run that is submitted again starts again at the new priority, and finds whatever work is stored.
    """

    def plan_if_served(inputs: Inputs) -> Inputs:
        # The services check at start that they have the default pack.
        if inputs.pack is not default_pack and not models.holds(inputs.pack):
            cause = f"the services lack the {inputs.pack} pack; leave it out to use their {default_pack} pack"
            raise RefusedInput("pack", cause)
        return plan(inputs)

    run = admit(event, store, default_pack, plan_if_served)
    yield RunStarted(run=run.model_copy(update={"priority": event.priority}))
