"""`castlist republish`"""

import typer

from castlist.app.cluster import repair
from castlist.app.cluster.deployment import deployment
from castlist.app.cluster.names_upkeep import pin_partitions
from castlist_core.topics import NAMES, Needs


def republish() -> None:
    with deployment() as (bus, store):
        bus.prepare(Needs(writes=frozenset({NAMES})))
        pin_partitions(bus, store)
        typer.echo(f"Episodes published: {repair.republish(bus, store)}")
