"""`castlist demo`"""

from pathlib import Path

from castlist.cli import options
from castlist.cli.exits import exit_as


def demo(
    out: options.Out = Path("castlist-demo"),
    pack: options.ModelPack = None,
    models: options.Models = None,
    workers: options.Workers = None,
) -> None:
    """Generate a short sample episode, and name it."""
    from castlist.cli.terminal import progress, show_result
    from castlist.demo.run import name_sample

    with progress() as observer:
        result = name_sample(out, pack, models, workers, observer)
    show_result(result, out)
    exit_as(result.status)
