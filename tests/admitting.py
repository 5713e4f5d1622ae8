"""Admission with the pipeline that the gateway's worker would give it, and what its runs then store."""

from functools import partial

from castlist.episodes import admission
from castlist.gateway import stage
from castlist.pipeline import PIPELINE
from castlist_core.models.folder import ModelFolder

admit = partial(admission.admit, plan=PIPELINE.plan)
retry = partial(admission.retry, plan=PIPELINE.plan)
start_run = partial(stage.start_run, plan=PIPELINE.plan, models=ModelFolder.at(None))


def under(store, prefixes):
    """The keys under any of them."""
    return sorted(key for prefix in prefixes for key in store.keys(prefix))
