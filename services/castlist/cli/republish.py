"""`castlist republish`"""

import typer


def republish() -> None:
    """Rebuild the names topic from the store."""
    from castlist.app.cluster import repair
    from castlist.app.cluster.deployment import deployment
    from castlist_core.topics import NAMES, Needs

    with deployment() as (bus, store):
        bus.prepare(Needs(writes=frozenset({NAMES})))
        typer.echo(f"Episodes published: {repair.republish(bus, store)}")
