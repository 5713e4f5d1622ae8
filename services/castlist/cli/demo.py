"""`castlist demo`"""

from pathlib import Path

from castlist.cli import options
from castlist.cli.exits import exit_as
from castlist.cli.terminal import progress, show_result
from castlist.demo.episode import name_sample


def demo(
    out: options.Out = Path("castlist-demo"),
    pack: options.ModelPack = None,
    models: options.Models = None,
    workers: options.Workers = None,
) -> None:
    with progress() as observer:
        result = name_sample(out, pack, models, workers, observer)
    show_result(result, out)
    exit_as(result.status)
