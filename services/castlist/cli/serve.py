"""`castlist serve`"""

from typing import Annotated

import typer

from castlist.app.cluster import serve as serving
from castlist.app.cluster.deployment import deployment, from_environment
from castlist.app.cluster.settings import ServiceSettings
from castlist.pipeline import PIPELINE


def serve(service: Annotated[str, typer.Argument(help="Its name, such as gateway or face-tracker.")]) -> None:
    PIPELINE.row(service)  # so that a slip is named before a missing variable is
    settings = from_environment(ServiceSettings)
    with deployment() as (bus, store):
        serving.serve(service, bus, store, settings)
