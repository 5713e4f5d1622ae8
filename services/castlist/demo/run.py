"""The demo: a generated episode, named like any other."""

from pathlib import Path

from castlist.app.files import make_folder
from castlist.app.local.backend import name_locally
from castlist.app.request import Request
from castlist.demo.episode import write_sample
from castlist_core.results.result import Result
from castlist_core.settings import Pack
from castlist_core.worker.loop import Observer

_NOTE = (
    "This episode is generated: animated public-domain portraits, invented characters and synthetic voices."
)


def name_sample(
    out: Path, pack: Pack | None, models: Path | None, workers: int | None, observer: Observer
) -> Result:
    make_folder(out / "sample")
    sample = write_sample(out / "sample")
    request = Request(
        sample.video,
        subtitles=sample.subtitles,
        script=sample.script,
        episode="Generated sample",
        pack=pack,
        notes=(_NOTE,),
    )
    return name_locally(request, out, models=models, workers=workers, observer=observer)
